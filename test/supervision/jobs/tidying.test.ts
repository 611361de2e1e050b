import { describe, expect, test } from 'vitest';
import { jobsInProcess } from './in-process.ts';
import { isPosix } from './support.ts';

describe.runIf(isPosix)('what a job leaves for the user', () => {
  test("a deleted job's failure needs no attention", async () => {
    const box = jobsInProcess();
    const { id } = await box.invoke('jobs.start', { command: 'exit 1' });
    await expect.poll(async () => (await box.invoke('episodes.list')).episodes).toHaveLength(1);
    await box.invoke('jobs.remove', { id });
    expect((await box.invoke('episodes.list')).episodes).toEqual([]);
  });

  test.each([
    ['window', true],
    ['mcp', false],
  ])('a stop through the %s is marked as read: %s', async (door, read) => {
    const box = jobsInProcess();
    const { id } = await box.invoke('jobs.start', { command: 'sleep 300' });
    await box.invoke('jobs.stop', { id }, { door });
    expect(box.events(id)).toMatchObject([{ type: 'exit', read }]);
  });
});
