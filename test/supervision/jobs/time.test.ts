import { describe, expect, test } from 'vitest';
import { jobsInProcess } from './in-process.ts';
import { isPosix } from './support.ts';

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

  test("a timeout that passed in the machine's sleep ends the job", async () => {
    const box = jobsInProcess();
    const { id } = await box.invoke('jobs.start', { argv: ['sleep', '300'] }, { door: 'mcp' });
    box.clock.offset += 2 * 3_600_000;
    expect(await box.invoke('jobs.wait', { id })).toMatchObject({ status: 'timed-out' });
  });
});
