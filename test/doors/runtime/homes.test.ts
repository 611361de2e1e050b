import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { runtimeState } from '../../../core/base/socket/control.ts';
import { ensureRuntime, throughRelay } from '../../../core/base/socket/launch.ts';
import { ensureSession, findSession } from '../../../core/supervision/sessions/sessions.ts';
import { isPosix, jobBox } from '../../supervision/jobs/support.ts';
import { isAlive, sandbox } from '../../support/sandbox.ts';

describe.runIf(isPosix)('a copy of a home', () => {
  // With the long name, the socket lies outside the home.
  test.each(['mio', 'long name '.repeat(12)])(
    "leaves the original's runtime, jobs, watches and sessions alone",
    async (name) => {
      const box = jobBox({ env: { MIO_HOME: `~/${name}/home` } });
      const job = await box.launch({ command: 'sleep 300', name: 'web', restartOnFailure: true });
      const { pid } = await box.invoke('runtime.info');
      const watch = await box.invoke('watches.check', { command: 'false' });
      box.mio.store.write('sessions', () => ensureSession(box.mio, 'codex', 'thread'));
      const copy = jobBox();
      rmSync(copy.mioHome, { recursive: true, force: true });
      // A file that the runtime replaces meanwhile may vanish under cp.
      process.kill(pid, 'SIGSTOP');
      try {
        execFileSync('cp', ['-a', box.mioHome, copy.mioHome]);
      } finally {
        process.kill(pid, 'SIGCONT');
      }

      expect(await runtimeState(copy.machine)).toEqual({ running: false, pid: null });
      expect((await copy.invoke('runtime.info')).pid).not.toBe(pid);
      expect(await copy.invoke('jobs.stop', { id: job.id })).toMatchObject({ status: 'lost' });
      expect(copy.events(job.id)).toEqual([]);
      expect(findSession(copy.mio.store, 'thread').state).toBe('gone');
      const lifecycle = ({ mio }) => mio.store.get('SELECT lifecycle FROM watches WHERE id = ?', watch.id).lifecycle;
      expect([lifecycle(box), lifecycle(copy)]).toEqual(['active', 'closed']);
      const twin = await copy.invoke('jobs.restart', { id: job.id });
      expect(twin).toMatchObject({ name: 'web', status: 'running', restartOnFailure: true });
      await copy.invoke('jobs.stop', { id: twin.id });

      expect([isAlive(job.pid), isAlive(twin.pid)]).toEqual([true, false]);
      expect(await runtimeState(box.machine)).toEqual({ running: true, pid });
      expect(await box.get(job.id)).toMatchObject({ status: 'running', pid: job.pid });
    },
  );
});

test.runIf(isPosix)('the same home by another path has the same runtime and jobs', async () => {
  const box = jobBox();
  const [link, moved] = [join(box.home, 'link'), join(box.home, 'moved')];
  box.mio.store.get('SELECT 1');
  symlinkSync(box.mioHome, link);
  const first = await ensureRuntime({ ...box.machine, mioHome: link });
  const job = await box.launch({ command: 'sleep 300' });
  expect((await box.invoke('runtime.info')).pid).toBe(first.pid);

  // As in a container, the path that the runtime knows leads nowhere.
  renameSync(link, moved);
  expect(await runtimeState(box.machine)).toEqual({ running: true, pid: first.pid });
  await first.retire();
  expect(await box.invoke('jobs.stop', { id: job.id })).toMatchObject({ status: 'stopped' });
  expect(isAlive(job.pid)).toBe(false);
});

test.runIf(process.platform === 'linux')('the runtime is no descendant of the process that started it', async () => {
  const box = sandbox();
  const children = () =>
    readdirSync('/proc/self/task').flatMap(
      (task) => readFileSync(`/proc/self/task/${task}/children`, 'utf8').match(/\d+/g) ?? [],
    );
  const before = children();
  const { pid } = await box.invoke('runtime.info');
  expect(isAlive(pid)).toBe(true);
  expect(children().filter((child) => !before.includes(child))).toEqual([]);
});

test("the relay for Windows passes on its child's exit code", async () => {
  const machine = { platform: 'win32', env: {}, executable: process.execPath };
  const relay = spawn(...throughRelay(machine, [process.execPath, ['-e', 'process.exit(3)']]));
  expect(await once(relay, 'exit')).toEqual([3, null]);
});
