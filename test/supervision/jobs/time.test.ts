import { describe, expect, test } from 'vitest';
import { jobsInProcess } from './in-process.ts';
import { isPosix, node } from './support.ts';

describe.runIf(isPosix)('as time passes', () => {
  test('a job that stays up after failures is reported once as running again, and may fail anew', async () => {
    const box = jobsInProcess();
    const command = 'echo >> runs; [ $(wc -l < runs) -ge 3 ] || exit 1; echo up; sleep 300';
    const { id } = await box.invoke('jobs.start', { command, maxRestarts: 2 });
    await expect.poll(async () => (await box.invoke('jobs.logs', { id })).lines.at(-1)?.text).toBe('up');
    expect(box.events(id)).toEqual([]);
    box.clock.offset += 31_000;
    await box.invoke('jobs.get', { id });
    const { pid } = await box.invoke('jobs.get', { id });
    expect(box.events(id)).toMatchObject([
      { type: 'warning', count: 2, text: expect.stringContaining('failed 2 times and is running again') },
    ]);
    process.kill(pid, 'SIGKILL');
    await expect.poll(() => box.invoke('jobs.get', { id })).toMatchObject({ status: 'running', restarts: 3 });
  });

  test("the machine's sleep does not count against a timeout", async () => {
    const box = jobsInProcess();
    const { id, timeoutAt } = await box.invoke('jobs.start', { argv: ['sleep', '300'] }, { door: 'mcp' });
    box.clock.offset += 2 * 3_600_000;
    const job = await box.invoke('jobs.get', { id });
    expect(job.status).toBe('running');
    expect(Date.parse(job.timeoutAt) - Date.parse(timeoutAt)).toBeGreaterThanOrEqual(2 * 3_600_000);
  });

  test("an agent's server has no time limit, whether it is known by its command or by its port", async () => {
    const box = jobsInProcess();
    const start = (input) => box.invoke('jobs.start', input, { door: 'mcp' });
    expect(await start({ command: 'tail -f /dev/null' })).toMatchObject({ timeoutAt: null });
    const server = await start({ argv: node('http.createServer().listen(0, "127.0.0.1")') });
    const hung = await start({ argv: ['sleep', '300'] });
    await expect.poll(async () => (await box.invoke('jobs.get', { id: server.id })).ports).toHaveLength(1);
    // In steps too short to be taken for sleep.
    for (let step = 0; step < 361; step++) {
      box.clock.offset += 10_000;
      await box.invoke('jobs.sync', { ids: [server.id, hung.id] });
    }
    expect(await box.invoke('jobs.wait', { id: hung.id })).toMatchObject({ status: 'timed-out' });
    expect(await box.invoke('jobs.get', { id: server.id })).toMatchObject({ status: 'running', timeoutAt: null });
  });
});
