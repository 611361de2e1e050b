import { expect, test } from 'vitest';
import { StallDetector } from '../../../core/supervision/watches/stalls.ts';
import { rig } from './rig.ts';

function after(rounds, linesOf, msApart = 1000) {
  const detector = new StallDetector();
  for (let round = 0; round < rounds; round++) detector.see([linesOf(round)].flat(), '', round * msApart);
  return detector.stall(rounds * msApart)?.kind ?? null;
}

test.each([
  [(n) => `2026-01-05T10:00:${10 + n}.120Z waiting for lock on yarn.lock`, 'repeating'],
  [(n) => [`Connecting to db (attempt ${n})`, 'ECONNREFUSED', `Retrying in ${2 ** n}ms`], 'repeating'],
  [(n) => `aws_instance.web: Still creating... [${n}m10s elapsed]`, 'repeating'],
  [(n) => `连接失败，第 ${n} 次重试`, 'repeating'],
  [(n) => `Processed ${n} of 500 rows`, null],
  [(n) => [`Epoch ${n}`, 'saving checkpoint'], null],
  [(n) => `PASS test/case-${n}.test.ts (12 ms)`, null],
])('%s is %s', (linesOf, kind) => {
  expect(after(20, linesOf)).toBe(kind);
});

test('a quick burst of equal lines is no stall', () => {
  expect(after(100, () => 'warning: unused variable', 1)).toBeNull();
});

test.each([
  ['Do you want to continue? [Y/n] ', true],
  ['Ok to proceed? (y) ', true],
  ['[sudo] password for dev: ', true],
  ['Are you sure you want to continue connecting (yes/no/[fingerprint])? ', true],
  ['Press any key to continue . . .\n', true],
  ['请输入密码：', true],
  ['Did you mean "build"?\n', false],
  ['Linking: ', false],
  ['Proceed? [y/N] y\nInstalling\n', false],
])('%j waits for input: %s', (text, waits) => {
  const detector = new StallDetector();
  const lines = text.split('\n');
  detector.see(lines.slice(0, -1), lines.at(-1), 0);
  expect(detector.stall(1000)).toBeNull();
  expect(detector.stall(5000)?.kind === 'waiting-for-input').toBe(waits);
});

test('a check stalls when whole reports repeat, however long they are', () => {
  const [stuck, moving] = [new StallDetector(), new StallDetector()];
  const table = Array.from({ length: 30 }, (_, row) => `pod-${row} Pending`);
  for (let run = 0; run < 12; run++) {
    stuck.seeReport([...table, `age ${run}m`], run * 30_000);
    moving.seeReport([`${run} of 30 ready`, ...table], run * 30_000);
  }
  expect([stuck.stall(400_000)?.kind, moving.stall(400_000)]).toEqual(['repeating', null]);
});

test.each([
  ['off', 0, 'running', []],
  ['shadow', 1, 'running', []],
  ['active', 1, 'blocked', ['stalled']],
])('semanticMode %s', async (semanticMode, findings, taskState, events) => {
  const box = rig();
  const watch = await box.invoke('watches.file', { path: 'build.log', semanticMode });
  box.append('Overwrite config? [y/N] ');
  await box.checkNow(watch);
  box.clock.offset += 5000;
  const stalled = await box.checkNow(watch);
  expect([stalled.findings.length, stalled.taskState, stalled.health]).toEqual([findings, taskState, 'healthy']);
  await box.restart();
  expect((await box.checkNow(watch)).taskState).toBe(taskState);
  box.append('y\nWriting\n');
  expect((await box.checkNow(watch)).taskState).toBe('running');
  expect(await box.eventTypes(watch)).toEqual(events);
  expect(await box.episodes(watch)).toEqual(events.map(() => 'stalled superseded'));
});

test('a loop is announced once, also across a restart, and ends with the first new line', async () => {
  const box = rig();
  const watch = await box.invoke('watches.file', { path: 'build.log', semanticMode: 'active' });
  async function print(text) {
    box.clock.offset += 12_000;
    box.append(text.repeat(12));
    await box.checkNow(watch);
  }
  await print('Waiting for the lock\n');
  await print('Waiting for the lock\n');
  await box.restart();
  await print('Waiting for the lock\n');
  expect(await box.episodes(watch)).toEqual(['stalled open']);
  await print('Got the lock\n');
  expect(await box.episodes(watch)).toEqual(['stalled superseded']);
});
