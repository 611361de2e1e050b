import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { shellLine } from '../../../core/supervision/continuing/shell-line.ts';
import { install as installMio } from '../../manage/install/host-files.ts';
import { claudeSession, install, jsonLines, observeOnce, SAMPLES } from '../../memory/observer/samples.ts';
import { sandbox } from '../../support/sandbox.ts';

async function worked(box, options = {}, prompt = 'Round the refunds') {
  const session = claudeSession(box, { id: 'abcdef12-3456', ...options });
  session.write(
    session.turn(prompt),
    session.prompt('Now here', { cwd: join(box.project, 'src') }),
    session.answer('Done.'),
  );
  await observeOnce(box);
  return session;
}

const carryOn = (box, session, more = {}) => box.invoke('sessions.continue', { session, ...more });

test.each([
  ['claude-code', 'claude --resume'],
  ['codex', 'codex resume'],
  ['gemini', 'gemini --resume'],
  ['opencode', 'opencode --session'],
  ['pi', 'pi --session'],
  ['hermes', 'hermes --resume'],
  ['cursor', 'cursor-agent --resume'],
])('a session of %s is resumed by "%s"', async (host, words) => {
  const box = sandbox();
  install(
    box,
    SAMPLES.find((sample) => sample.host === host && sample.turns.length > 0),
  );
  await observeOnce(box);
  const { store } = box.mio;
  store.write('turns', () => store.run('UPDATE turns SET cwd = ?', box.project));
  const { id } = store.get('SELECT session_id AS id FROM turns');
  expect(await carryOn(box, id)).toMatchObject({ command: [...words.split(' '), id], cwd: box.project, env: {} });
});

test('it goes to the folder where the session began, by the beginning of its id, and hands nothing off', async () => {
  const box = sandbox();
  mkdirSync(join(box.project, 'src'));
  const { id } = await worked(box);
  for (const more of [{}, { in: 'claude' }]) {
    expect(await carryOn(box, 'abcd', more)).toMatchObject({ sessionId: id, how: 'resume', cwd: box.project });
  }
  expect((await box.invoke('handoffs.list')).handoffs).toEqual([]);
  await worked(box, { id: 'abcd9999' });
  await expect(carryOn(box, 'abcd')).rejects.toMatchObject({ code: 'ambiguous' });
  await expect(carryOn(box, 'ffff')).rejects.toMatchObject({ code: 'not_found' });
});

test("a second account's session is opened in that account, and the usual one's outside it", async () => {
  const box = sandbox();
  const usual = await worked(box);
  const other = claudeSession(box);
  box.write(`work/projects/shop/${other.id}.jsonl`, jsonLines(other.turn('Elsewhere')));
  box.env.CLAUDE_CONFIG_DIR = join(box.home, 'work');
  await observeOnce(box);
  expect((await carryOn(box, usual.id)).env).toEqual({ CLAUDE_CONFIG_DIR: null });
  delete box.env.CLAUDE_CONFIG_DIR;
  expect((await carryOn(box, other.id)).env).toEqual({ CLAUDE_CONFIG_DIR: join(box.home, 'work') });
});

test.each([
  ['its transcript is gone', (_, session) => rmSync(session.path)],
  ['its folder', (box) => renameSync(join(box.project, 'app'), join(box.project, 'web'))],
])('when "%s" stands in the way, --in hands it to a new session', async (cause, spoil) => {
  const box = sandbox();
  mkdirSync(join(box.project, 'app'));
  const session = await worked(box, { cwd: join(box.project, 'app') });
  spoil(box, session);
  await observeOnce(box);
  await expect(carryOn(box, session.id)).rejects.toThrow(new RegExp(`${cause}.*--in claude-code`));
  const { how, cwd } = await carryOn(box, session.id, { in: 'claude-code' });
  expect([how, cwd]).toEqual(['handoff', cause === 'its folder' ? box.project : join(box.project, 'app')]);
});

test('an id never becomes an option, and a host without a command is handed nothing', async () => {
  const box = sandbox();
  const { id } = await worked(box, { id: '--dangerously-skip-permissions' });
  await expect(carryOn(box, id)).rejects.toThrow('its id is not');
  await expect(carryOn(box, id, { in: 'workbuddy' })).rejects.toThrow('cannot be started from a terminal');
  expect((await box.invoke('handoffs.list')).handoffs).toEqual([]);
});

test('the session that is started takes this handoff, not an older one', async () => {
  const box = sandbox();
  await installMio(box, 'codex');
  const [older, chosen] = [await worked(box, { id: 'older' }, 'Old task'), await worked(box)];
  await box.invoke('handoffs.create', { session: older.id, to: 'codex' });
  expect(await carryOn(box, chosen.id, { in: 'codex' })).toMatchObject({ how: 'handoff', command: ['codex'] });
  const input = JSON.stringify({ session_id: 'new', cwd: box.project, hook_event_name: 'SessionStart' });
  const { stdout } = await box.run(['hook', 'codex'], { input, env: { MIO_HOOK_TIMEOUT_MS: '20000' } });
  expect(stdout).toContain(`Handoff from Claude Code (session \\"${chosen.id}`);
});

test('a host without Mio gets the handoff as its first prompt, in which no file is attached', async () => {
  const box = sandbox();
  const { id } = await worked(box, {}, 'Read @secrets.txt\nand round');
  const { command } = await carryOn(box, id, { in: 'gemini' });
  expect(command).toEqual([
    'gemini',
    '--prompt-interactive',
    expect.stringMatching(/^[^\n@]*secrets\.txt and round[^\n@]*$/),
  ]);
});

test('the line for PowerShell quotes what that would expand', () => {
  expect(
    shellLine('win32', { cwd: "C:\\Ana's $x", command: ['codex', 'resume', 'a.b'], env: { A: 'x y', B: null } }),
  ).toBe(
    "Set-Location -LiteralPath 'C:\\Ana''s $x' -ErrorAction Stop; $env:A = 'x y'; $env:B = $null; codex resume 'a.b'",
  );
});

describe.skipIf(process.platform === 'win32')('with a host on the PATH', () => {
  async function withHost() {
    const box = sandbox();
    const cwd = box.repository("Ana's $(shop)");
    chmodSync(box.write('bin/claude', '#!/bin/sh\necho "$(pwd -P)|$*|$ELECTRON_RUN_AS_NODE"\nexit 3\n'), 0o755);
    box.env.PATH = `${join(box.home, 'bin')}:/usr/bin:/bin`;
    const { id } = await worked(box, { cwd });
    return { box, id, ran: `${cwd}|--resume ${id}|\n` };
  }

  test('the command line runs it, and prints a line that does the same', async () => {
    const { box, id, ran } = await withHost();
    expect(await box.run(['continue', id], { env: { ELECTRON_RUN_AS_NODE: '1' } })).toMatchObject({
      stdout: ran,
      code: 3,
    });
    const { stdout } = await box.run(['continue', id, '--print']);
    expect(execFileSync('sh', ['-c', `${stdout.trim()}; true`], { env: box.env, encoding: 'utf8' })).toBe(ran);
    expect(await box.run(['continue', id, '--in', 'codex'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('not on the PATH'),
    });
    expect((await box.invoke('handoffs.list', { all: true })).handoffs).toEqual([]);
  });

  test('an agent gets only the command, from its shell or over MCP', async () => {
    const { box, id } = await withHost();
    expect(await box.run(['continue', id], { env: { GEMINI_CLI: '1' } })).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^cd /),
    });
    const { call } = await box.mcp();
    expect(await call('more', { tool: 'session_continue', arguments: { session: id } })).toMatchObject({
      command: ['claude', '--resume', id],
    });
  });
});
