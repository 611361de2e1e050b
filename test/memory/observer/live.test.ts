import { once } from 'node:events';
import { appendFileSync, linkSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { ensureRuntime } from '../../../core/base/socket/launch.ts';
import { Follower } from '../../../core/memory/observer/follower.ts';
import { sandbox } from '../../support/sandbox.ts';
import { claudeSession, install, jsonLines, observeOnce, sample, storedTurns } from './samples.ts';

const NEVER = 1e9;

/** In this process, and with only the given ways of noticing a change besides file events. */
function startFollower(box, timing = {}, platform = 'linux') {
  box.chooseToRead();
  const progress = [];
  const follower = new Follower(
    { ...box.mio, machine: { ...box.machine, platform } },
    {
      onProgress: (latest) => progress.push(latest),
      timing: { restMs: 10, placesMs: NEVER, sweepMs: NEVER, ...timing },
    },
  );
  box.onDispose(() => follower.close());
  return { progress };
}

const turnsOf = (box) => expect.poll(() => storedTurns(box));

test('the runtime reads history, shows a turn while it runs, and obeys --stop and --start', async () => {
  const box = sandbox();
  const session = claudeSession(box);
  session.write(session.turn('history'));
  expect(await box.json(['observe', '--status'])).toMatchObject({ running: false, pid: null });
  const { pid, started } = await box.json(['observe', '--start']);
  expect([started, pid]).toEqual([true, (await box.json(['runtime', 'status'])).pid]);
  await turnsOf(box).toHaveLength(1);

  appendFileSync(session.path, jsonLines([session.prompt('live'), ...session.tool('Bash', { command: 'npm test' })]));
  await turnsOf(box).toMatchObject([{}, { prompt: 'live', outcome: 'unfinished', toolCalls: 1 }]);
  appendFileSync(session.path, jsonLines([session.answer('Green.')]));
  await turnsOf(box).toMatchObject([{}, { outcome: 'success', verification: 'passed', answer: 'Green.' }]);
  expect((await box.json(['search', 'green'])).results).toMatchObject([{ type: 'turn', sessionId: session.id }]);

  expect(await box.json(['observe', '--stop'])).toEqual({ running: false, pid, stopped: true });
  appendFileSync(session.path, jsonLines(session.turn('while stopped')));
  expect(await box.json(['observe', '--status'])).toMatchObject({ running: false, pid });
  expect(await storedTurns(box)).toHaveLength(2);
  expect(await box.json(['observe', '--start'])).toEqual({ running: true, pid, started: true });
  await turnsOf(box).toHaveLength(3);
  expect(await box.json(['observe', '--start'])).toEqual({ running: true, pid, started: false });
});

test('the runtime answers a window that asks for one reading', async () => {
  const box = sandbox();
  await box.invoke('observer.stop');
  install(box, sample('codex', 'resumed.jsonl'));
  const runtime = await ensureRuntime(box.machine);
  box.onDispose(() => runtime.close());
  const caller = { door: 'window', cwd: null, env: {} };
  expect(await runtime.call({ operation: 'observer.once', input: {}, caller })).toMatchObject({
    files: 1,
    outcomes: 2,
  });
});

test('file events alone bring new folders, new files and database writes', async () => {
  const box = sandbox();
  install(box, sample('codex', 'success.jsonl'));
  const db = new Database(install(box, sample('hermes', 'interrupted.sql')));
  box.onDispose(() => db.close());
  db.pragma('journal_mode = WAL');
  const { progress } = startFollower(box);
  await turnsOf(box).toHaveLength(3);
  await expect.poll(() => progress.at(-1)).toBe(null);

  box.write('.codex/sessions/2027/01/02/rollout-new.jsonl', sample('codex', 'mcp.jsonl').bytes);
  await turnsOf(box).toHaveLength(4);
  db.exec(
    "INSERT INTO messages (session_id, timestamp, role, content) SELECT id, 1798188009, 'assistant', 'Here.' FROM sessions",
  );
  await turnsOf(box).toContainEqual(expect.objectContaining({ answer: 'Here.', outcome: 'success' }));
});

test('a host that appears later is noticed, also after its home was deleted', async () => {
  const box = sandbox();
  startFollower(box, { placesMs: 50 });
  install(box, sample('pi', 'retry.jsonl'));
  await turnsOf(box).toHaveLength(1);
  rmSync(join(box.home, '.pi'), { recursive: true });
  install(box, sample('pi', 'mcp.jsonl'));
  await turnsOf(box).toHaveLength(2);
});

test('a project folder that is deleted and made again is still followed', async () => {
  const box = sandbox();
  const session = claudeSession(box);
  session.write(session.turn('first'));
  startFollower(box);
  await turnsOf(box).toHaveLength(1);
  rmSync(join(session.path, '..'), { recursive: true });
  session.write(session.turn('second'));
  await turnsOf(box).toHaveLength(2);
  session.write(session.turn('third'));
  await turnsOf(box).toHaveLength(3);
});

test.each([
  ['the sweep', { sweepMs: 100 }, 'linux'],
  ['polling recent files on Linux', { placesMs: 50 }, 'linux'],
  ['polling recent files on macOS', { recentMs: 50 }, 'darwin'],
  ['polling recent files on Windows', { recentMs: 50 }, 'win32'],
])('a write that raises no event is caught by %s', async (_, timing, platform) => {
  const box = sandbox();
  const session = claudeSession(box);
  session.write(session.turn('first'));
  // A write through another name is not reported to a watch on this folder.
  const otherName = join(box.home, 'other-name');
  linkSync(session.path, otherName);
  startFollower(box, timing, platform);
  await turnsOf(box).toHaveLength(1);
  appendFileSync(otherName, jsonLines(session.turn('second')));
  await turnsOf(box).toHaveLength(2);
});

function geminiAnsweredAt(box, time) {
  const timestamp = new Date(time).toISOString();
  box.write(
    '.gemini/tmp/shop/chats/session-1.jsonl',
    jsonLines([
      { sessionId: 'one', kind: 'main' },
      { id: 'a', timestamp, type: 'user', content: [{ text: 'Hello' }] },
      { id: 'b', timestamp, type: 'gemini', content: 'Hi.' },
    ]),
  );
}

test('an answer with no end marker is a success only after 15 s of quiet', async () => {
  const box = sandbox();
  const time = Date.now();
  geminiAnsweredAt(box, time);
  for (const [later, outcome] of [
    [14_000, 'unfinished'],
    [15_000, 'success'],
  ]) {
    box.machine.now = () => time + later;
    await observeOnce(box);
    expect(await storedTurns(box)).toMatchObject([{ outcome, answer: 'Hi.' }]);
  }
});

test('the follower comes back by itself when the quiet is over', async () => {
  const box = sandbox();
  geminiAnsweredAt(box, Date.now() - 13_000);
  startFollower(box);
  await turnsOf(box).toMatchObject([{ outcome: 'success' }]);
});

test('a turn left without an answer ends, and stays unfinished', async () => {
  const box = sandbox();
  const session = claudeSession(box);
  session.write(session.prompt('left'), session.prompt('open'));
  await observeOnce(box);
  expect(await storedTurns(box)).toMatchObject([
    { outcome: 'unfinished', endedAt: expect.any(String) },
    { endedAt: null },
  ]);
  box.clock.offset = 3_600_000;
  await observeOnce(box);
  expect((await storedTurns(box))[1]).toMatchObject({ outcome: 'unfinished', endedAt: expect.any(String) });
});

test.skipIf(process.platform === 'win32')('bare "observe" prints turns as they end, until Ctrl-C', async () => {
  const box = sandbox();
  const session = claudeSession(box);
  session.write(session.turn('history'));

  const child = box.start(['observe']);
  let printed = '';
  child.stdout.on('data', (data) => (printed += data));
  await turnsOf(box).toHaveLength(1);

  appendFileSync(session.path, jsonLines(session.turn('Rename the cart')));
  await expect.poll(() => printed).toBe('Claude Code  success  Rename the cart\n');
  child.kill('SIGINT');
  await once(child, 'close');
  expect(printed).toContain('Stopped.');
});
