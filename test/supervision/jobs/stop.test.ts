import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { describe, expect, test } from 'vitest';
import { isAlive } from '../../support/sandbox.ts';
import { isPosix, jobBox } from './support.ts';

const DEAF = 'process.on("SIGTERM", () => {}); setInterval(() => {}, 1e3); console.log(process.pid)';
const spawner = (options) =>
  `child_process.spawn(process.execPath, ["deaf.cjs"], { stdio: "inherit", ${options} }).unref()`;

describe.runIf(isPosix)('stopping', () => {
  test.each([
    ['ignores TERM', 'node deaf.cjs & wait'],
    ['has lost its parent', '(node deaf.cjs &); sleep 300'],
    ['has lost its parent and its environment', `(env -i ${process.execPath} deaf.cjs &); sleep 300`],
    ['has left the session and lost its parent', `node -e '${spawner('detached: true')}'; sleep 300`],
    [
      'has left the session and its environment',
      `node -e '${spawner('detached: true, env: {}')}; setInterval(() => {}, 1e3)'`,
    ],
    ['has a group of its own', 'set -m; node deaf.cjs & wait'],
  ])('ends a child that %s', async (_, command) => {
    const box = jobBox();
    box.write('shop-api/deaf.cjs', DEAF);
    const job = await box.launch({ command });
    await expect.poll(() => box.log(job.id)).toHaveLength(1);
    const child = Number((await box.log(job.id))[0]);
    expect(isAlive(child)).toBe(true);
    expect(await box.invoke('jobs.stop', { id: job.id, graceSeconds: 0.2 })).toMatchObject({
      status: 'stopped',
      leftovers: 0,
    });
    expect([isAlive(child), isAlive(job.pid)]).toEqual([false, false]);
  });

  test("lists a grandchild's port, and frees it", async () => {
    const box = jobBox();
    box.write(
      'shop-api/server.cjs',
      'process.on("SIGTERM", () => {}); require("net").createServer().listen(0, "127.0.0.1", function () { console.log(this.address().port) })',
    );
    const { id } = await box.launch({ command: 'sh -c "node server.cjs & wait" & wait' });
    await expect.poll(() => box.log(id)).toHaveLength(1);
    const port = Number((await box.log(id))[0]);
    expect((await box.json(['ps'])).jobs).toMatchObject([{ id, ports: [port] }]);
    await box.json(['stop', id, '--grace', '0.2']);
    const server = createServer().listen(port, '127.0.0.1');
    await once(server, 'listening');
    server.close();
  });

  test('gives time to shut down, even to a suspended job, and is one event however often it is asked', async () => {
    const box = jobBox();
    const { id, pid } = await box.launch({ command: 'trap "echo saved; exit 0" TERM; echo up; sleep 300 & wait' });
    await box.printed(id, 'up');
    process.kill(pid, 'SIGSTOP');
    const stops = await Promise.all([1, 2].map(() => box.invoke('jobs.stop', { id, graceSeconds: 30 })));
    expect([...stops, await box.invoke('jobs.stop', { id })]).toMatchObject(
      Array(3).fill({ status: 'stopped', exitCode: 0 }),
    );
    expect(await box.log(id)).toEqual(['up', 'saved']);
    expect(box.events(id)).toMatchObject([{ type: 'exit', episodeId: null, data: { status: 'stopped' } }]);
  });

  test('what a finished command left running is counted, logged and stopped', async () => {
    const box = jobBox();
    box.write('shop-api/deaf.cjs', DEAF);
    const { id } = await box.launch({ command: 'node deaf.cjs &' });
    expect(await box.ended(id)).toMatchObject({ status: 'exited', exitCode: 0, leftovers: 1 });
    await expect.poll(() => box.log(id)).toHaveLength(1);
    await box.killRuntime();
    expect(await box.invoke('jobs.stop', { id, graceSeconds: 0.2 })).toMatchObject({ status: 'exited', leftovers: 0 });
    expect(isAlive(Number((await box.log(id))[0]))).toBe(false);
  });

  test('never signals a process that has taken the pid', async () => {
    const box = jobBox();
    const stranger = spawn('sleep', ['300'], { detached: true });
    box.onDispose(() => stranger.kill('SIGKILL'));
    const { id, pid } = await box.launch({ argv: ['sleep', '300'] });
    await box.killRuntime();
    const { store } = box.mio;
    process.kill(-store.get('SELECT root_pid FROM jobs').root_pid, 'SIGKILL');
    await expect.poll(() => isAlive(pid)).toBe(false);
    store.write('jobs', () => store.run('UPDATE jobs SET pid = @pid, root_pid = @pid', { pid: stranger.pid }));
    expect(await box.invoke('jobs.stop', { id })).toMatchObject({ status: 'lost', exitCode: null });
    expect(isAlive(stranger.pid)).toBe(true);
    expect(box.events(id)).toMatchObject([{ type: 'exit', data: { status: 'lost' } }]);
  });
});
