import { spawn } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { jobFiles } from '../../../core/supervision/jobs/files.ts';
import { listSegments } from '../../../core/supervision/jobs/output/segments.ts';
import { addTurn, ran } from '../../memory/recall/history.ts';
import { MIO } from '../../support/sandbox.ts';
import { gate, isPosix, jobBox, node } from './support.ts';

const total = (events) => events.reduce((sum, { count }) => sum + count, 0);

describe.runIf(isPosix)("a job's output", () => {
  test('a match is an event while the job runs, whatever its colours, and the exit comes last', async () => {
    const box = jobBox();
    const command = `printf 'ok\\n\\033[31mERR\\033[0mOR: disk\\r\\n'; ${gate('go')}; printf 'ERROR: disk'; exit 1`;
    const { id } = await box.launch({ command, match: '^ERROR: \\w+$' });
    await expect.poll(() => box.events(id)).toMatchObject([{ type: 'match', text: 'ERROR: disk', data: { line: 2 } }]);
    box.open('go');
    await box.ended(id);
    expect(box.events(id).map(({ type, data }) => [type, data.line ?? data.exitCode])).toEqual([
      ['match', 2],
      ['match', 3],
      ['exit', 1],
    ]);
    expect((await box.invoke('jobs.logs', { id, tail: 3, ansi: true, marks: true })).lines).toEqual([
      { n: 1, text: 'ok' },
      { n: 2, text: '\x1b[31mERR\x1b[0mOR: disk', matched: true },
      { n: 3, text: 'ERROR: disk', matched: true },
    ]);
  });

  test('a prompt matches before its line ends, and only once', async () => {
    const box = jobBox();
    const { id } = await box.launch({ command: `printf 'Continue? '; ${gate('go')}; echo yes`, match: 'Continue' });
    await expect.poll(() => box.events(id)).toHaveLength(1);
    expect(await box.invoke('jobs.logs', { id })).toMatchObject({ lines: [], partial: 'Continue? ', next: 0 });
    box.open('go');
    expect(await box.ended(id)).toMatchObject({ matches: 1 });
    expect(await box.log(id)).toEqual(['Continue? yes']);
  });

  test('a flood is one short event with a count', async () => {
    const box = jobBox();
    const { id } = await box.launch({
      argv: node('process.stdout.write("Error: again\\n".repeat(20_000))'),
      match: 'Error',
      wake: true,
    });
    await box.ended(id);
    for (const type of ['match', 'output']) {
      const events = box.events(id, type);
      expect(total(events)).toBe(20_000);
      expect(events.length).toBeLessThanOrEqual(2);
      expect(events[0].text.split('\n')).toHaveLength(8);
    }
  });

  test('a runaway pattern is reported, stalls no other job, and loses no alert', async () => {
    const box = jobBox();
    const command = `echo ${'a'.repeat(60)}!; ${gate('go')}; echo anything`;
    const bad = await box.launch({ command, match: '^(\\w+\\s?)+$' });
    const good = await box.launch({ command: 'echo fine', match: 'fine' });
    expect(await box.ended(good.id)).toMatchObject({ matches: 1, patternTimedOut: false });
    await expect.poll(() => box.events(bad.id, 'match')).toHaveLength(1);
    box.open('go');
    expect(await box.ended(bad.id)).toMatchObject({ matches: 2, patternTimedOut: true });
    expect(box.events(bad.id).map(({ type }) => type)).toEqual(['pattern-timeout', 'match', 'match', 'exit']);
  });

  test("a failure's report leads with the failed test, and a rerun's has only its own lines", async () => {
    const box = jobBox();
    box.write('shop-api/a.test.js', `require('node:test')('rounds', () => require('assert').strictEqual(8.5, 9))`);
    const { call } = await box.mcp();
    const command = `[ -e again ] && { echo second; exit 1; }; "${process.execPath}" --test`;
    const { id, failure } = await call('monitor_start', { command, wait_s: 50 });
    expect(failure.join('\n')).toMatch(/^✖ rounds.*8\.5 !== 9.*a\.test\.js:1.*fail 1$/s);
    box.open('again');
    await call('monitor_start', { id });
    await box.ended(id);
    expect(box.events(id).at(-1).data.lines).toEqual(['second']);
    expect((await call('monitor_read', { id })).lines).toMatchObject([{ text: 'second' }]);
  });

  test('a foreground run passes on every byte to a reader that begins late', async () => {
    const box = jobBox();
    const bytes = 100 << 20;
    const words = [MIO, 'run', '--name', 'zeros', '--', 'head', '-c', `${bytes}`, '/dev/zero'];
    const run = spawn(process.execPath, words, { cwd: box.project, env: box.env, stdio: ['ignore', 'pipe', 'ignore'] });
    await expect.poll(async () => (await box.get('zeros')).lines).toBeGreaterThan(8);
    let received = 0;
    for await (const chunk of run.stdout) received += chunk.length;
    expect(received).toBe(bytes);
  });

  test("a crash's event names the fix that worked before, until that is forgotten", async () => {
    const box = jobBox();
    const error = "Error: Cannot find module 'left-pad'";
    const turn = addTurn(box, {
      prompt: 'Build it',
      steps: [ran('npm test', 1, error), ran('npm install left-pad'), ran('npm test')],
    });
    const { id } = await box.launch({ command: `echo starting; echo "${error}"; exit 1` });
    await box.ended(id);
    const fix = expect.stringContaining('npm install left-pad');
    expect(box.events(id)).toMatchObject([{ type: 'exit', text: fix, data: { fix } }]);
    const shown = async () => JSON.stringify([box.events(id), await box.invoke('episodes.list')]);
    await box.invoke('data.forget', { ids: [addTurn(box, { prompt: 'Something else' })] });
    expect((await shown()).match(/npm install left-pad/g)).toHaveLength(4);
    await box.invoke('data.forget', { ids: [turn] });
    expect(await shown()).not.toContain('npm install');
    expect(box.events(id)[0].text).toContain(`exited with code 1.\nstarting\n${error}`);
  });

  test('the log is capped with drops counted, and no line goes unmatched', async () => {
    const box = jobBox();
    const padding = 'x'.repeat(200);
    const script = `for (let i = 0; i < 4000; i++) fs.writeSync(1, Array.from({ length: 100 }, (_, j) => (i * 100 + j + 1) + " ${padding}\\n").join(""))`;
    const { id } = await box.launch({ argv: node(script), match: '^\\d*000 ' });
    const job = await box.ended(id);
    expect(job).toMatchObject({ lines: 400_000, matches: 400 });
    expect(total(box.events(id, 'match'))).toBe(400);
    const { folder } = jobFiles(box.machine, id);
    expect(readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0)).toBeLessThan(
      35 << 20,
    );
    const page = await box.invoke('jobs.logs', { id, since: 0, limit: 1 });
    expect(job.droppedLines).toBeGreaterThan(200_000);
    expect(page).toMatchObject({
      dropped: job.droppedLines,
      lines: [{ n: job.droppedLines + 1, text: `${job.droppedLines + 1} ${padding}` }],
    });
    expect(await box.log(id, { search: '399999 X' })).toEqual([`399999 ${padding}`]);
  });

  test('an endless printer without newlines is capped too, and can be stopped', async () => {
    const box = jobBox();
    const { id } = await box.launch({ argv: node('const b = Buffer.alloc(65536, 120); for (;;) fs.writeSync(1, b)') });
    await expect.poll(async () => (await box.get(id)).droppedLines).toBeGreaterThan(0);
    expect(await box.invoke('jobs.stop', { id })).toMatchObject({ status: 'stopped', leftovers: 0 });
    expect(listSegments(jobFiles(box.machine, id).folder).length).toBeLessThanOrEqual(33);
  });
});
