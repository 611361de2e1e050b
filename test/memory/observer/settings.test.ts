import { appendFileSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.ts';
import { claudeSession, install, jsonLines, observeOnce, sample, storedTurns } from './samples.ts';

const DAY = 86_400_000;
const prompts = async (box) => (await storedTurns(box)).map(({ prompt }) => prompt);
const tick = async () => {
  const now = Date.now();
  await expect.poll(Date.now, { interval: 5 }).toBeGreaterThan(now + 20);
};

describe('settings', () => {
  test('what happens during a pause is never captured, and earlier history still is', async () => {
    const box = sandbox();
    const session = claudeSession(box);
    session.write(session.turn('before'));
    await tick();
    await box.invoke('settings.update', { paused: true });
    await tick();
    appendFileSync(session.path, jsonLines(session.turn('during')));
    expect(await observeOnce(box)).toMatchObject({ paused: true, turns: 0 });
    await tick();
    await box.invoke('settings.update', { paused: false });
    await tick();
    appendFileSync(session.path, jsonLines(session.turn('after')));
    await observeOnce(box, { rescan: true });
    expect(await prompts(box)).toEqual(['before', 'after']);
  });

  test('a pause also holds for Cursor, whose records have no times', async () => {
    const box = sandbox();
    const one = sample('cursor', 'success.jsonl');
    const turn = (text) =>
      jsonLines([
        { role: 'user', message: { content: text } },
        { type: 'turn_ended', status: 'success' },
      ]);
    const file = box.write(one.path, turn('before'));
    await observeOnce(box);
    await box.invoke('settings.update', { paused: true });
    await tick();
    appendFileSync(file, turn('during'));
    await box.invoke('settings.update', { paused: false });
    await observeOnce(box);
    await tick();
    appendFileSync(file, turn('after'));
    await observeOnce(box);
    await observeOnce(box, { rescan: true });
    expect(await prompts(box)).toEqual(['before', 'after']);
  });

  test.each(['historyDays', 'turnRetentionDays'])('%s leaves older turns out until it is widened', async (setting) => {
    const box = sandbox();
    const session = claudeSession(box);
    session.write(claudeSession(box, { id: session.id, time: Date.now() - 3 * DAY }).turn('old'), session.turn('new'));
    await box.invoke('settings.update', { [setting]: 1 });
    await observeOnce(box);
    expect(await prompts(box)).toEqual(['new']);
    await box.invoke('settings.update', { [setting]: null });
    await observeOnce(box);
    expect(await prompts(box)).toEqual(['old', 'new']);
  });

  test('an excluded host or project is left out, also after it is let back in', async () => {
    const box = sandbox();
    const session = claudeSession(box);
    session.write(session.turn('first'));
    await observeOnce(box);
    const [{ projectId }] = await storedTurns(box);
    await box.invoke('settings.update', { excludedProjects: [projectId], excludedHosts: ['codex'] });
    appendFileSync(session.path, jsonLines([...session.turn('second'), ...session.turn('third')]));
    install(box, sample('codex', 'success.jsonl'));
    await observeOnce(box);
    expect(await prompts(box)).toEqual(['first']);
    await box.invoke('settings.update', { excludedProjects: [], excludedHosts: [] });
    await observeOnce(box);
    expect(await prompts(box)).toEqual(['first']);
  });
});

describe('projects', () => {
  test('two unrelated repositories named api, a worktree and a subfolder give two projects', async () => {
    const box = sandbox();
    const [one, other] = ['billing/api', 'auth/api'].map(box.repository);
    const worktree = join(box.home, 'api-hotfix');
    box.git(one, 'worktree', 'add', '-b', 'hotfix', worktree);
    mkdirSync(join(one, 'src'));
    symlinkSync(one, join(box.home, 'link'), 'junction');
    for (const cwd of [one, other, worktree, join(one, 'src'), join(box.home, 'link')]) {
      const session = claudeSession(box, { cwd });
      session.write(session.prompt(cwd), session.tool('Edit', { file_path: join(cwd, 'a.js') }));
    }
    await observeOnce(box);
    expect((await box.invoke('projects.list')).projects.map(({ name }) => name)).toEqual(['api', 'api']);
    const { turns } = await box.json(['turns'], { cwd: worktree });
    expect(turns.map(({ branch, files }) => `${branch} ${files}`).sort()).toEqual([
      'hotfix a.js',
      'main a.js',
      'main a.js',
      'main src/a.js',
    ]);
  });

  test("Cursor's flattened workspace is found on the disk", async () => {
    const box = sandbox();
    const folder = box.repository('my code/shop_api.v2');
    const one = sample('cursor', 'success.jsonl');
    install(box, {
      ...one,
      path: one.path.replace('nowhere-dev-shop-api', folder.replace(/\W+|_/g, '-').replace(/^-/, '')),
    });
    await observeOnce(box);
    expect((await storedTurns(box))[0]).toMatchObject({ cwd: folder, files: ['price.js'], verification: 'unchecked' });
  });
});

describe('sessions kept elsewhere', () => {
  test.each([
    ['pi', 'success.jsonl', { PI_CODING_AGENT_SESSION_DIR: '~/elsewhere' }, 'elsewhere/a.jsonl', '.pi/agent'],
    [
      'opencode',
      'v2-success.sql',
      { OPENCODE_DB: 'work (1).db' },
      '.local/share/opencode/work (1).db',
      '.config/opencode',
    ],
  ])('%s: a place named by a variable is remembered without it', async (host, name, env, path, home) => {
    const box = sandbox();
    mkdirSync(join(box.home, home), { recursive: true });
    await box.invoke('observer.once', {}, { env: { ...box.env, ...env } });
    install(box, { ...sample(host, name), path });
    expect(await observeOnce(box)).toMatchObject({ outcomes: 2 });
  });

  test("pi's sessionDir, Hermes's profiles and WorkBuddy's second home are read", async () => {
    const box = sandbox();
    box.clock.offset = 60_000;
    box.write('.pi/agent/settings.json', JSON.stringify({ sessionDir: join(box.home, 'chats') }));
    install(box, { ...sample('pi', 'retry.jsonl'), path: 'chats/a.jsonl' });
    install(box, { ...sample('hermes', 'mcp.sql'), path: '.hermes/profiles/work/state.db' });
    install(box, { ...sample('workbuddy', 'mcp.jsonl'), path: '.workbuddy-ai/projects/x/a.jsonl' });
    await observeOnce(box);
    expect((await storedTurns(box)).map(({ host }) => host).sort()).toEqual(['hermes', 'pi', 'workbuddy']);
  });
});
