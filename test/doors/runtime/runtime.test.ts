import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, rmSync, statSync, utimesSync } from 'node:fs';
import { createConnection } from 'node:net';
import { getPriority } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { readEndpoint, socketAddress } from '../../../core/base/socket/address.ts';
import { ensureRuntime } from '../../../core/base/socket/launch.ts';
import { wasStoppedOnPurpose } from '../../../core/base/socket/stopped.ts';
import { isAlive, MIO, sandbox } from '../../support/sandbox.ts';

test('callers that start together share one runtime, which stops on request', async () => {
  const box = sandbox();
  expect(await box.json(['runtime', 'status'])).toEqual({ running: false, pid: null });
  const started = await Promise.all([1, 2, 3, 4].map(() => box.json(['runtime', 'start'])));
  expect(new Set(started.map(({ pid }) => pid)).size).toBe(1);
  expect(await box.json(['runtime', 'stop'])).toEqual({ running: false, pid: null });
  expect(wasStoppedOnPurpose(box.machine)).toBe(true);
  await expect.poll(() => isAlive(started[0].pid)).toBe(false);
});

test('a killed runtime frees its lock and its socket for the next', async () => {
  const box = sandbox();
  const { pid } = await box.json(['runtime', 'start']);
  process.kill(pid, 'SIGKILL');
  await expect.poll(() => isAlive(pid)).toBe(false);
  expect(await box.json(['runtime', 'status'])).toEqual({ running: false, pid: null });
  expect((await box.json(['runtime', 'start'])).pid).not.toBe(pid);
});

test('an older build is replaced, and never replaces a newer one', async () => {
  const box = sandbox();
  const programs = join(box.home, 'old', 'bin');
  cpSync(dirname(box.machine.programs), dirname(programs), { recursive: true });
  utimesSync(join(programs, 'runtime.cjs'), 1, 1);
  const old = await ensureRuntime({ ...box.machine, programs });
  const { pid } = await box.json(['runtime', 'start']);
  expect(pid).not.toBe(old.pid);
  const again = await ensureRuntime({ ...box.machine, programs });
  again.close();
  expect(again.pid).toBe(pid);
});

test('a client without the secret gets no answer', async () => {
  const box = sandbox();
  await box.json(['runtime', 'start']);
  const socket = createConnection(readEndpoint(box.machine).address);
  const received = [];
  socket.on('data', (chunk) => received.push(chunk));
  const call = { type: 'call', id: 1, operation: 'runtime.info', caller: { door: 'cli', cwd: null, env: {} } };
  socket.write(`${JSON.stringify({ type: 'proof', proof: 'guess' })}\n${JSON.stringify(call)}\n`);
  await once(socket, 'close');
  expect(received).toEqual([]);
});

test.skipIf(process.platform === 'win32')('a long MIO_HOME gets a short socket in a private folder', async () => {
  const box = sandbox({ env: { MIO_HOME: `~/${'很长的名字 '.repeat(12)}mio` } });
  expect((await box.json(['runtime', 'start'])).running).toBe(true);
  expect(statSync(dirname(readEndpoint(box.machine).address)).mode & 0o777).toBe(0o700);
  expect(statSync(box.mioHome).mode & 0o777).toBe(0o700);
});

test('Windows gets a named pipe', () => {
  expect(socketAddress({ platform: 'win32', mioHome: 'C:\\Users\\dev\\.mio' }, 'ab')).toMatch(
    /^\\\\\.\\pipe\\mio-\w+-ab$/,
  );
});

test.skipIf(process.platform === 'win32')('the runtime ends when its home is deleted', async () => {
  const box = sandbox();
  const { pid } = await box.json(['runtime', 'start']);
  rmSync(box.mioHome, { recursive: true, maxRetries: 5 });
  await expect.poll(() => isAlive(pid)).toBe(false);
});

test('a runtime that cannot start says why', async () => {
  const box = sandbox();
  box.mio.store.db.pragma('user_version = 999');
  const { error } = await box.json(['runtime', 'start']);
  expect(error.message).toContain('written by a newer Mio');
});

test.runIf(process.getuid?.() === 0)("the runtime does not keep its starter's raised priority", () => {
  const words = ['-n', '-8', process.execPath, MIO, '--json', 'runtime', 'start'];
  const { pid } = JSON.parse(execFileSync('nice', words, { env: sandbox().env, encoding: 'utf8' }));
  expect(getPriority(pid)).toBeGreaterThanOrEqual(0);
});
