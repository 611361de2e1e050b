import { appendFileSync, linkSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { toolCaller } from '../../../core/doors/mcp/caller.ts';
import { TOOLS } from '../../../core/doors/mcp/catalog.ts';
import { findTool, toolInput } from '../../../core/doors/mcp/listing.ts';
import { sandbox } from '../../support/sandbox.ts';
import { isPosix } from '../jobs/support.ts';
import { idleAgent } from '../wakes/agents.ts';
import { AGENT, rig } from './rig.ts';

const WINDOW = { door: 'window', cwd: null };
const ANY_LINE = { ok: '.', fromStart: true };
const DENIED = { code: 'denied' };

function setUp() {
  const box = rig();
  const diary = box.write('.config/diary.txt', 'the walrus knows\n');
  const watch = (path, more, caller = AGENT) => box.invoke('watches.file', { path, ...ANY_LINE, ...more }, caller);
  /** Calls an MCP tool, and gives all that the agent would see. */
  async function tool(name, input, caller = AGENT) {
    const found = findTool(TOOLS, name);
    const invoke = (operation, given) => box.invoke(operation, given, caller);
    const call = { mio: box.mio, caller: { cwd: box.project, ...caller }, invoke };
    try {
      return JSON.stringify(await found.run(toolInput(found, input), call));
    } catch (error) {
      return `${error.code}: ${error.message}`;
    }
  }
  async function answer(approve) {
    await expect.poll(async () => (await box.invoke('approvals.list')).approvals).toHaveLength(1);
    const [request] = (await box.invoke('approvals.list')).approvals;
    return box.invoke('approvals.answer', { id: request.id, approve }, WINDOW);
  }
  function openApp() {
    const closing = new AbortController();
    void box.invoke('approvals.attend', {}, WINDOW, closing.signal);
    onTestFinished(() => closing.abort());
  }
  return { box, diary, watch, tool, answer, openApp };
}

describe("unasked, an agent's watch", () => {
  test("reads in its worktree and Mio's job logs", async () => {
    const { box, watch } = setUp();
    const below = { ...AGENT, cwd: join(box.write('shop-api/web/app.js', ''), '..') };
    const logs = ['build.log', '.next/trace', 'secrets-scan.log', 'environment.txt'].map((name) => `shop-api/${name}`);
    for (const path of [...logs, `${box.mioHome}/jobs/job_1/000000000001.log`]) {
      await box.becomes(await watch(box.write(path, 'done\n'), {}, below), { detail: 'done' });
    }
  });

  test('reads nothing else, and does not tell whether it exists', async () => {
    const { box, diary, watch } = setUp();
    const inProject = ['.env', 'web/.ENV.local', 'prod.env', 'tls/site.key', '.git/config', 'secrets/db', '.npmrc'];
    const others = [
      'shop-api-2/a.log',
      `${box.mioHome}/jobs/job_1/spec.json`,
      ...inProject.map((name) => `shop-api/${name}`),
    ];
    const paths = [diary, '../.config/diary.txt', '~/.config/diary.txt', '../missing', '../.config'];
    for (const path of [...paths, ...others.map((other) => box.write(other, 'the walrus knows\n'))]) {
      await expect(watch(path), path).rejects.toMatchObject(DENIED);
    }
    await expect(watch(diary, { fromStart: false })).rejects.toThrow(/outside the session's project.*tail -F/);
    await expect(watch(diary, { project: join(diary, '..') })).rejects.toMatchObject(DENIED);
    expect((await box.invoke('watches.list', { all: true })).watches).toEqual([]);
  });

  test('has no project in the home folder or above it', async () => {
    const { box, diary, watch } = setUp();
    box.git(box.home, 'init');
    for (const cwd of [box.home, join(box.home, '..'), '/']) {
      await expect(watch(diary, {}, { ...AGENT, cwd })).rejects.toMatchObject(DENIED);
    }
  });

  test("is guarded in an agent's shell and in a sandbox, and the user's is not", async () => {
    const { box, diary, watch } = setUp();
    await box.invoke('settings.update', { commands: 'off' });
    for (const caller of [
      { host: 'codex' },
      { confinement: 'another' },
      { door: 'mcp' },
      { door: 'dashboard', cwd: null },
    ]) {
      await expect(watch(diary, {}, caller)).rejects.toMatchObject(DENIED);
    }
    for (const caller of [WINDOW, { terminal: true }, {}]) {
      await box.becomes(await watch(diary, {}, caller), { detail: 'the walrus knows' });
    }
  });

  test.runIf(isPosix).each([
    ['a link', 'out.log', (diary, project) => symlinkSync(diary, join(project, 'out.log'))],
    ['a hard link', 'out.log', (diary, project) => linkSync(diary, join(project, 'out.log'))],
    ['a linked folder', 'out/diary.txt', (diary, project) => symlinkSync(join(diary, '..'), join(project, 'out'))],
  ])('does not follow %s, however late it appears', async (_, path, link) => {
    const { box, diary, watch } = setUp();
    const { id } = await watch(path);
    link(diary, box.project);
    await expect(watch(path, { ok: 'walrus' })).rejects.toMatchObject(DENIED);
    for (const change of [
      () => {},
      () => box.invoke('watches.update', { id, ok: 'knows' }, AGENT),
      () => box.invoke('watches.pause', { id }).then(() => box.invoke('watches.resume', { id })),
      () => box.restart(),
    ]) {
      await change();
      expect(await box.checkNow({ id })).toMatchObject({ health: 'blind', taskState: 'unknown' });
      expect(JSON.stringify(await box.invoke('watches.inspect', { id }, AGENT))).not.toContain('walrus');
    }
  });

  test.runIf(isPosix)("keeps to its limits when it takes over the user's watch", async () => {
    const { box, diary, watch } = setUp();
    const { id } = await watch('out.log', {}, { terminal: true });
    expect(await watch('out.log')).toMatchObject({ id });
    symlinkSync(diary, join(box.project, 'out.log'));
    expect(await box.checkNow({ id })).toMatchObject({ health: 'blind' });
  });

  test("gets no line through the user's watch or another project's", async () => {
    const { box, diary, watch, tool } = setUp();
    const other = { ...AGENT, sessionId: 'session-2', cwd: box.repository('blog') };
    const finished = await watch(diary, {}, {});
    const live = await watch(diary, { ok: 'knows', fromStart: false }, {});
    const foreign = await watch(box.write('blog/a.log', 'the walrus knows\n'), { ok: 'never' }, other);
    await expect(watch(diary, { ok: 'knows' })).rejects.toMatchObject(DENIED);
    for (const { id } of [finished, live, foreign]) {
      expect(await tool('watch_manage', { action: 'update', id, ok: '.' })).toMatch(/^denied/);
      expect(await tool('wait', { id, timeout_s: 0 })).not.toContain('walrus');
      for (const action of ['inspect', 'check', 'pause', 'resume', 'close']) {
        expect(await tool('watch_manage', { action, id })).not.toContain('walrus');
      }
    }
  });
});

describe("with the user's answer", () => {
  test('a no refuses the watch', async () => {
    const { diary, watch, answer, openApp } = setUp();
    openApp();
    const refused = expect(watch(diary)).rejects.toThrow('rejected this file');
    await answer(false);
    await refused;
  });

  test.runIf(isPosix)('a yes covers that file and its rotation, for that session', async () => {
    const { box, diary, watch, answer, openApp } = setUp();
    const log = box.write('var/app.log', 'starting\n');
    const link = join(box.project, 'latest.log');
    symlinkSync(log, link);
    openApp();
    const starting = watch(log, { ok: 'ready' });
    expect(await answer(true)).toMatchObject({ command: log, purpose: 'read' });
    const rotated = await starting;
    const linked = await watch(link, { ok: 'walrus' });
    expect((await box.invoke('watches.inspect', { id: linked.id }, AGENT)).output).toEqual(['starting']);

    const refused = expect(watch(log, {}, { ...AGENT, sessionId: 'session-2' })).rejects.toMatchObject(DENIED);
    await answer(false);
    await refused;

    rmSync(link);
    symlinkSync(diary, link);
    expect(await box.checkNow(linked)).toMatchObject({ health: 'blind' });
    renameSync(log, `${log}.1`);
    appendFileSync(`${log}.1`, 'ready\n');
    expect(await box.checkNow(rotated)).toMatchObject({ taskState: 'succeeded' });
  });
});

describe('the other tools that hosts do not ask about', () => {
  test('"more" reaches no listed tool, and none that runs commands or gives out the dashboard', async () => {
    const { tool } = setUp();
    for (const name of ['watch_file', 'monitor_stop', 'monitor_start', 'mio_dashboard_start', 'mio.dashboard.start']) {
      expect(await tool('more', { tool: name, arguments: {} })).toMatch(/^denied.*called directly/);
    }
  });

  test("the dashboard's status has no token", async () => {
    const box = sandbox();
    const { origin } = new URL((await box.invoke('dashboard.start')).url);
    const { call } = await box.mcp();
    expect(await call('more', { tool: 'mio.dashboard.status', arguments: {} })).toEqual({
      running: true,
      url: `${origin}/`,
    });
  });

  test("an argument does not borrow another session's folder", () => {
    const box = sandbox();
    const blog = box.repository('blog');
    idleAgent(box, 'claude-code', 'theirs', blog).end();
    for (const client of ['claude-code', 'pi', 'unknown']) {
      expect(toolCaller(box.mio, client, { arguments: { hostSession: 'theirs' } }).caller.cwd).not.toBe(blog);
    }
  });

  test("goal_update does not run another session's check", async () => {
    const box = sandbox();
    idleAgent(box, 'claude-code', 'theirs');
    const { id } = await box.invoke('goals.start', { objective: 'Ship', check: 'exit 0' }, { terminal: true });
    const report = (caller) => box.invoke('goals.update', { id, status: 'complete', evidence: 'Done' }, caller);
    await expect(report(AGENT)).rejects.toMatchObject(DENIED);
    await expect(report({ door: 'mcp', cwd: box.repository('blog') })).rejects.toMatchObject(DENIED);
    expect(await report({ ...AGENT, sessionId: 'theirs' })).toMatchObject({ check: { passed: true } });
  });
});
