import { spawn, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { reachRuntime, runtimeState, stopRuntime } from '../../../core/base/socket/control.ts';
import { liveWork } from '../../../core/supervision/inbox/work.ts';
import { isAlive } from '../../support/sandbox.ts';
import { isPosix, jobBox } from './support.ts';

const CONTAINER = ['-Urpf', '--mount-proc', '--kill-child'];
const hasContainers = spawnSync('unshare', [...CONTAINER, 'true']).status === 0;

test.runIf(isPosix)('a job that died with the runtime is not said to run', async () => {
  const box = jobBox();
  const { id, projectId } = await box.launch({ command: 'sleep 60' });
  await box.killRuntime();
  expect(liveWork(box.mio, { projectId })).toMatchObject([{ id }]);
  process.kill(-box.mio.store.get('SELECT root_pid FROM jobs').root_pid, 'SIGKILL');
  await expect.poll(() => liveWork(box.mio, { projectId })).toEqual([]);
  expect((await box.invoke('jobs.list')).jobs).toMatchObject([{ status: 'lost' }]);
});

test.runIf(hasContainers)(
  'a runtime in a container loses no job outside, and makes way for one that can stop it',
  async () => {
    const box = jobBox();
    const plain = await box.launch({ command: 'sleep 60' });
    await box.launch({ command: 'sleep 61', tty: true });
    await box.killRuntime();
    const script = '"$@" ps; "$@" stop $JOB 2>&1; echo finished; sleep 60';
    const cli = [process.execPath, join(box.machine.programs, 'mio.cjs')];
    const container = spawn('unshare', [...CONTAINER, 'sh', '-c', script, 'sh', ...cli], {
      cwd: box.project,
      env: { ...box.env, JOB: plain.id },
    });
    box.onDispose(() => container.kill('SIGKILL'));
    let said = '';
    container.stdout.on('data', (text) => (said += text));
    await expect.poll(() => said).toContain('finished');
    expect(said).toContain('The job is still running');
    expect(box.mio.store.all('SELECT status FROM jobs')).toEqual([{ status: 'running' }, { status: 'running' }]);
    await box.invoke('jobs.stopAll', { all: true });
    expect(isAlive(plain.pid)).toBe(false);
  },
);

test.runIf(isPosix)('a frozen runtime is named, and stopped without its jobs', async () => {
  const box = jobBox();
  const job = await box.launch({ command: 'sleep 60' });
  const { pid } = await runtimeState(box.machine);
  process.kill(pid, 'SIGSTOP');
  box.onDispose(() => isAlive(pid) && process.kill(pid, 'SIGCONT'));
  expect((await reachRuntime(box.machine, 50)).message).toContain(`(pid ${pid}) does not answer`);
  await stopRuntime(box.machine, { door: 'cli', cwd: null, env: {} });
  await expect.poll(() => [isAlive(pid), isAlive(job.pid)]).toEqual([false, true]);
});
