import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { word } from '../../../core/contract/message.ts';
import { brokenReason } from '../../../core/supervision/watches/check-probe.ts';
import { isAlive } from '../../support/sandbox.ts';
import { AGENT, linesOf, rig } from './rig.ts';

const onPosix = test.runIf(process.platform !== 'win32');
const OFTEN = { intervalSeconds: 0.1 };

onPosix.each([
  ['exit 0', {}, 'succeeded'],
  ['exit 1', {}, 'running'],
  ['exit 3', { failCodes: [3] }, 'failed'],
  ['echo success', { ok: '^success$' }, 'succeeded'],
  ['echo success; exit 8', { ok: '^success$' }, 'succeeded'],
  ['echo in_progress', { ok: '^success$' }, 'running'],
  ['echo success; echo failure >&2', { ok: 'success', fail: 'failure' }, 'failed'],
  ['echo success; exit 3', { ok: 'success', failCodes: [3] }, 'failed'],
  ['echo success; seq 100000', { ok: 'success' }, 'succeeded'],
  ['echo failure; exit 127', { fail: 'failure', failCodes: [127] }, 'unknown'],
  ['echo success; kill -9 $$', { ok: 'success' }, 'unknown'],
])('`%s` with %j leaves the task %s', async (command, options, taskState) => {
  const box = rig();
  const watch = await box.invoke('watches.check', { command, ...options });
  expect((await box.checkNow(watch)).taskState).toBe(taskState);
});

onPosix('a broken check changes only the health, alarms once, and recovers', async () => {
  const box = rig();
  const env = { ...box.env, PATH: `${join(box.home, 'bin')}${delimiter}${box.env.PATH}` };
  const watch = await box.invoke('watches.check', { command: 'deploy-status', ...OFTEN }, { env });
  await box.becomes(watch, { taskState: 'unknown', health: 'blind', detail: expect.stringContaining('not found') });
  chmodSync(box.write('bin/deploy-status', '#!/bin/sh\necho rolling out; exit 1\n'), 0o755);
  await box.becomes(watch, { taskState: 'running', health: 'healthy', output: ['rolling out'] });
  expect(await box.episodes(watch)).toEqual(['degraded superseded']);
  expect(await box.eventTypes(watch)).toEqual(['degraded']);
});

onPosix("a verdict arrives when the output cannot be kept, and an earlier run's is not shown for it", async () => {
  const box = rig();
  box.append('rolling out\n');
  const watch = await box.invoke('watches.check', { command: 'tail -n 1 build.log', ok: 'live' });
  await box.becomes(watch, { taskState: 'running', output: ['rolling out'] });
  box.blockOutput(watch);
  box.append('live\n');
  expect((await box.checkNow(watch)).taskState).toBe('succeeded');
  expect((await box.inspect(watch)).output).toEqual([]);
});

onPosix('a timeout ends the whole tree and gives no verdict', async () => {
  const box = rig();
  const command = 'echo success; sleep 600 & echo $! >> pids; wait';
  const watch = await box.invoke('watches.check', { command, ok: 'success', timeoutSeconds: 0.5, ...OFTEN });
  await expect.poll(() => box.eventTypes(watch)).toEqual(['degraded']);
  expect(await box.invoke('watches.close', { id: watch.id })).toMatchObject({ taskState: 'unknown' });
  const pids = linesOf(join(box.project, 'pids'));
  expect(pids.length).toBeGreaterThan(0);
  expect(pids.map(Number).filter(isAlive)).toEqual([]);
});

onPosix('runs never overlap, whatever is asked meanwhile, and stop with a pause', async () => {
  const box = rig();
  const runs = () => linesOf(join(box.project, 'runs'));
  const command = 'kill -0 "$(cat pid)" && echo overlap >> runs; echo $$ > pid; echo run >> runs; sleep 0.3; exit 1';
  const watch = await box.invoke('watches.check', { command, ...OFTEN });
  await Promise.all([
    box.checkNow(watch),
    box.checkNow(watch),
    box.invoke('watches.update', { id: watch.id, ok: 'x' }),
  ]);
  await expect.poll(() => runs().length).toBeGreaterThan(3);
  await box.invoke('watches.pause', { id: watch.id });
  const before = runs();
  box.sleepFor(60_000);
  await expect(box.checkNow(watch)).rejects.toThrow('is paused');
  expect(runs()).toEqual(before);
  expect(before).not.toContain('overlap');
});

onPosix('secrets are only in a private spec file, which goes when the watch closes', async () => {
  const box = rig();
  const [key, plain] = [`ghp_${'a1B2'.repeat(9)}`, 'only-in-the-environment'];
  const input = { command: `echo ${key}; test -n "$DEPLOY_PLACE" && exit 1`, fail: `${key} expired` };
  const watch = await box.invoke('watches.check', input, { ...AGENT, env: { ...box.env, DEPLOY_PLACE: plain } });
  await box.becomes(watch, { taskState: 'running', output: ['[redacted]'] });
  expect(JSON.stringify(await box.inspect(watch))).not.toContain(key);
  const holding = () =>
    readdirSync(box.mioHome, { recursive: true })
      .map((name) => join(box.mioHome, name))
      .filter((path) => statSync(path).isFile() && [key, plain].some((secret) => readFileSync(path).includes(secret)));
  const spec = join(box.mioHome, 'watches', `${watch.id}.json`);
  expect(holding()).toEqual([spec]);
  expect(statSync(spec).mode & 0o777).toBe(0o600);
  await box.invoke('watches.close', { id: watch.id });
  expect(holding()).toEqual([]);
});

onPosix("the commands setting covers an agent's check when it is started, changed, resumed and rerun", async () => {
  const box = rig();
  const denied = { code: 'denied' };
  const watch = await box.invoke('watches.check', { command: 'echo pending; exit 1' }, AGENT);
  const { id } = watch;
  await box.invoke('settings.update', { denyPatterns: ['touch'] });
  await expect(box.invoke('watches.check', { command: 'touch ran' }, AGENT)).rejects.toMatchObject(denied);
  await expect(box.invoke('watches.update', { id, command: 'touch ran' }, AGENT)).rejects.toMatchObject(denied);
  await box.invoke('settings.update', { commands: 'off' });
  expect(await box.checkNow(watch)).toMatchObject({ health: 'blind', detail: expect.stringContaining('turned off') });
  await box.invoke('watches.pause', { id }, AGENT);
  await expect(box.invoke('watches.resume', { id }, AGENT)).rejects.toMatchObject(denied);
  expect(await box.inspect(watch)).toMatchObject({ lifecycle: 'paused', target: 'echo pending; exit 1' });
  expect(existsSync(join(box.project, 'ran'))).toBe(false);
});

onPosix('the same command in another folder is another watch', async () => {
  const box = rig();
  box.write('shop-api/web/keep', '');
  const start = (cwd) => box.invoke('watches.check', { command: 'exit 1', cwd });
  const [first, again, elsewhere] = [await start('.'), await start(box.project), await start('web')];
  expect(again).toMatchObject({ id: first.id, existing: true });
  expect(elsewhere.id).not.toBe(first.id);
  rmSync(join(box.project, 'web'), { recursive: true });
  expect(await box.checkNow(elsewhere)).toMatchObject({ health: 'blind', detail: expect.stringContaining('has gone') });
});

onPosix('a check whose spec file is lost is blind, and runs nothing', async () => {
  const box = rig();
  const watch = await box.invoke('watches.check', { command: 'exit 1' });
  await box.restart(() => rmSync(join(box.mioHome, 'watches', `${watch.id}.json`)));
  await box.becomes(watch, { health: 'blind', detail: expect.stringContaining('spec file') });
});

test("cmd's answer to an unknown command counts as a broken check on Windows only", () => {
  const run = { exitCode: 1, output: "'gh' is not recognized as an internal or external command,\r\n" };
  expect(word(brokenReason('win32', run, 10))).toContain('cannot run');
  expect(brokenReason('win32', { exitCode: 1, output: 'pending' }, 10)).toBeUndefined();
  expect(brokenReason('darwin', run, 10)).toBeUndefined();
});

onPosix('a slow check does not hold up the deadline', async () => {
  const box = rig();
  const watch = await box.invoke('watches.check', { command: 'sleep 600', timeoutSeconds: 600, deadline: '10s' });
  box.sleepFor(10_000);
  expect(await box.eventTypes(watch)).toEqual(['deadline']);
});
