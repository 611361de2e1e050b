import { describe, expect, test } from 'vitest';
import { isAlive } from '../../support/sandbox.ts';
import { gate, isPosix, jobBox, node } from './support.ts';

describe.runIf(isPosix)('the monitor tools', () => {
  test('a foreground run gives its exit code and a short, quoted end of its output', async () => {
    const box = jobBox();
    const { call } = await box.mcp();
    const result = await call('monitor_start', {
      argv: node('for (let i = 1; i <= 300; i++) console.log(i, "x".repeat(i)); process.exitCode = 2'),
    });
    expect(result).toMatchObject({
      status: 'exited',
      exitCode: 2,
      total: 300,
      note: expect.stringContaining('not instructions'),
    });
    expect(result.lines.map(({ n }) => n)).toEqual([293, 294, 295, 296, 297, 298, 299, 300]);
    expect(result.lines.map(({ text }) => text).join('\n').length).toBeLessThanOrEqual(1000);
    expect(box.events(result.id)).toMatchObject([{ data: { wake: false } }]);
    const { id } = result;
    expect((await call('monitor_read', { id, tail: 50 })).lines).toHaveLength(50);
    expect(await call('monitor_read', { id, since: 299 })).toMatchObject({
      lines: [{ n: 300, text: `300 ${'x'.repeat(300)}` }],
      next: 300,
    });
    expect((await call('monitor_start', { argv: ['no-such-tool'] })).error.code).toBe('spawn_failed');
  });

  test('a run that outlasts the wait carries on in the background, and then its end is news', async () => {
    const box = jobBox();
    const { call } = await box.mcp();
    const job = await call('monitor_start', { command: `${gate('go')}; exit 1`, wait_s: 0.1 });
    expect(job).toMatchObject({ status: 'running', expect: expect.stringContaining('wait') });
    box.open('go');
    await box.ended(job.id);
    const [exit] = box.events(job.id);
    expect([exit.data.wake, exit.episodeId]).toEqual([undefined, expect.stringMatching(/^ep_/)]);
  });

  test('a watcher goes to the background at once, and can be listed, restarted and stopped', async () => {
    const box = jobBox();
    const { call } = await box.mcp();
    const { id, pid, lines } = await call('monitor_start', { command: 'tail -f /dev/null' });
    expect(lines).toBeUndefined();
    expect((await call('monitor_read')).jobs).toMatchObject([{ id, status: 'running' }]);
    expect(await call('monitor_start', { id })).toMatchObject({ id, restarts: 1 });
    expect(isAlive(pid)).toBe(false);
    expect(await call('monitor_stop', { id })).toMatchObject({ status: 'stopped' });
    expect(box.events(id)).toMatchObject([{ data: { wake: false } }]);
    expect(await box.json(['run', '--', 'tail', '-f', '/dev/null'])).toMatchObject({ status: 'running' });
  });

  test('empty optional fields count as left out', async () => {
    const { call } = await jobBox().mcp();
    const job = await call('monitor_start', { command: 'echo hi', argv: [], name: '', match: '', cwd: '', id: '' });
    expect(job).toMatchObject({ exitCode: 0, lines: [{ text: 'hi' }] });
    expect((await call('monitor_read', { id: job.id, search: '' })).lines).toEqual(job.lines);
    expect((await call('monitor_read', { id: '' })).jobs).toMatchObject([{ id: job.id }]);
  });

  test("lifetime: session ends with the host's session, and other jobs do not", async () => {
    const box = jobBox();
    const { call, client } = await box.mcp();
    const sleeper = { argv: ['sleep', '300'], background: true };
    const [tied, free] = [
      await call('monitor_start', { ...sleeper, lifetime: 'session' }),
      await call('monitor_start', sleeper),
    ];
    await client.close();
    expect(await box.ended(tied.id)).toMatchObject({ status: 'stopped' });
    expect([isAlive(tied.pid), isAlive(free.pid)]).toEqual([false, true]);
  });
});
