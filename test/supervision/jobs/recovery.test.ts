import { existsSync, readFileSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { jobFiles, jobsFolder, readSpec, UNREAD_SPOOL_BYTES } from '../../../core/supervision/jobs/files.ts';
import { processControl } from '../../../core/supervision/jobs/launch/platform.ts';
import { isAlive } from '../../support/sandbox.ts';
import { gate, isPosix, jobBox, node } from './support.ts';

describe.runIf(isPosix)('after the runtime is killed', () => {
  test('the next has the output, the matches and the exit code, each event once', async () => {
    const box = jobBox();
    const command = `echo hit 1; ${gate('go')}; echo miss; echo hit 2; exit 4`;
    const { id, pid } = await box.launch({ command, match: 'hit' }, { door: 'mcp' });
    await expect.poll(() => box.events(id)).toHaveLength(1);
    await box.killRuntime();
    expect(isAlive(pid)).toBe(true);
    box.open('go');
    await expect.poll(() => isAlive(pid)).toBe(false);
    await expect.poll(async () => (await box.json(['ps'])).jobs).toMatchObject([{ status: 'exited', exitCode: 4 }]);
    await box.killRuntime();
    await box.invoke('runtime.info');
    expect(await box.log(id)).toEqual(['hit 1', 'miss', 'hit 2']);
    expect(box.events(id).map(({ type, count }) => `${type} ${count}`)).toEqual(['match 1', 'match 1', 'exit 1']);
  });

  test('30 crashes under a printing job lose and repeat nothing, and leave one runtime', async () => {
    const box = jobBox();
    const script = 'let n = 0; setInterval(() => { if (fs.existsSync("go")) process.exit(); console.log(++n) }, 10)';
    const { id } = await box.launch({ argv: node(script), match: '0$' });
    const killed = [];
    for (let round = 0; round < 30; round++) killed.push(await box.killRuntime());
    box.open('go');
    const { lines, matches, exitCode } = await box.ended(id);
    expect(await box.log(id)).toEqual(Array.from({ length: lines }, (_, index) => `${index + 1}`));
    const reported = box.events(id, 'match').reduce((sum, { count }) => sum + count, 0);
    expect([exitCode, matches, reported]).toEqual([0, Math.floor(lines / 10), Math.floor(lines / 10)]);
    expect(killed.filter(isAlive)).toEqual([]);
  }, 180_000);

  test('a flooding job is not left suspended, and every line is counted', async () => {
    const box = jobBox();
    const script =
      'const b = ("y".repeat(99) + "\\n").repeat(1000); for (let i = 0; i < 1500; i++) fs.writeSync(1, b); fs.writeFileSync("done", "")';
    const { id } = await box.launch({ argv: node(script), match: 'y$' });
    await expect.poll(() => box.mio.store.get('SELECT lines FROM jobs').lines, { interval: 5 }).toBeGreaterThan(0);
    await box.killRuntime();
    await expect.poll(() => existsSync(join(box.project, 'done'))).toBe(true);
    expect(await box.ended(id)).toMatchObject({ exitCode: 0, lines: 1_500_000, matches: 1_500_000 });
  });

  test('output that nobody reads is capped and counted, by a guard that then goes', async () => {
    const box = jobBox();
    const guardFile = join(jobsFolder(box.machine), 'guard');
    const { id } = await box.launch({ command: `echo before; ${gate('go')}; echo after` });
    await box.printed(id, 'before');
    await expect.poll(() => readFileSync(guardFile, 'utf8')).toMatch(/\d\n/);
    const guard = Number(readFileSync(guardFile, 'utf8'));
    await box.killRuntime();
    const { spool } = jobFiles(box.machine, id);
    for (const round of [1, 2]) {
      truncateSync(spool, UNREAD_SPOOL_BYTES + round);
      await expect.poll(() => statSync(spool).size).toSatisfy((size) => size > 0 && size < 200);
    }
    box.open('go');
    await expect.poll(() => isAlive(guard)).toBe(false);
    expect(await box.ended(id)).toMatchObject({ exitCode: 0 });
    const remark = expect.stringContaining(` ${2 * UNREAD_SPOOL_BYTES + 3} bytes of output were dropped`);
    expect((await box.log(id)).filter(Boolean)).toEqual(['before', remark, 'after']);
  });

  test('a stop that was under way is finished', async () => {
    const box = jobBox();
    const { id, pid } = await box.launch({ command: 'trap "echo asked" TERM; echo up; while :; do sleep 0.1; done' });
    await box.printed(id, 'up');
    const stopping = box.invoke('jobs.stop', { id, graceSeconds: 300 }).catch(({ code }) => code);
    await box.printed(id, 'asked');
    await box.killRuntime();
    expect(await stopping).toBe('runtime_unavailable');
    expect(await box.ended(id)).toMatchObject({ status: 'stopped', signal: 'SIGKILL' });
    expect(isAlive(pid)).toBe(false);
  });

  test('a job that was spawned but never registered is found', async () => {
    const box = jobBox();
    const { id } = await box.invoke('jobs.prepare', { command: 'echo $$; sleep 300' });
    await processControl(box.machine).spawn(readSpec(jobFiles(box.machine, id)), 'ignore');
    await expect.poll(() => box.log(id)).toHaveLength(1);
    await box.killRuntime();
    await expect.poll(async () => (await box.get(id)).pid).toBe(Number((await box.log(id))[0]));
  });
});
