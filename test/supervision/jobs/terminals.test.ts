import { join } from 'node:path';
import * as pty from '@lydell/node-pty';
import { describe, expect, test } from 'vitest';
import { MIO, ROOT } from '../../support/sandbox.ts';
import { jobsInProcess } from './in-process.ts';
import { isPosix, jobBox, node } from './support.ts';

const MIGRATE = 'printf "Apply migration? [y/N] "; read answer; echo "got $answer"; [ "$answer" = y ]';
const PERSON = { door: 'window' };

/** The CLI as a person runs it. */
function atTerminal(box, words) {
  const child = pty.spawn(process.execPath, [MIO, ...words], { cwd: box.project, env: box.env, cols: 91, rows: 17 });
  let shown = '';
  child.onData((text) => {
    shown += text;
  });
  box.onDispose(() => child.kill());
  const exit = new Promise((resolve) => child.onExit(({ exitCode }) => resolve(exitCode)));
  return { type: (keys) => child.write(keys), shows: (text) => expect.poll(() => shown).toContain(text), exit };
}

describe.runIf(isPosix)('a job that reads its input', () => {
  const log = async (box, id) => (await box.invoke('jobs.logs', { id })).lines.map(({ text }) => text);

  test.each([false, true])('asks once, and goes on with the answer (terminal: %s)', async (tty) => {
    const box = jobsInProcess();
    const { id } = await box.invoke('jobs.start', { command: MIGRATE, tty });
    await expect.poll(() => box.events(id)).toMatchObject([{ type: 'question' }]);
    expect(box.events(id)[0].data.lines).toEqual(['Apply migration? [y/N]']);
    expect(await box.invoke('jobs.send', { id, text: 'y' })).toMatchObject({ question: null });
    expect(await box.invoke('jobs.wait', { id })).toMatchObject({ exitCode: 0, leftovers: 0, tty });
    expect((await log(box, id)).at(-1)).toBe('got y');
    expect(box.events(id).map(({ type }) => type)).toEqual(['question', 'exit']);
    await expect(box.invoke('jobs.send', { id, text: 'y' })).rejects.toThrow('is not running');
  });

  test.runIf(process.platform === 'linux')('is noticed even when its question does not look like one', async () => {
    const box = jobsInProcess();
    const { id } = await box.invoke('jobs.start', { command: 'echo "Name the database"; read name' });
    await expect.poll(() => box.invoke('jobs.get', { id })).toMatchObject({ question: 'Name the database' });
  });

  test.runIf(process.platform === 'linux')(
    'is not one that is busy after a line that looks like a prompt',
    async () => {
      const box = jobsInProcess();
      const { id } = await box.invoke('jobs.start', { command: 'printf "Building: "; sleep 1.2; echo done' });
      await box.invoke('jobs.wait', { id });
      expect(box.events(id).map(({ type }) => type)).toEqual(['exit']);
    },
  );

  test('never meets its end, unless it is a filter that would wait for that', async () => {
    const box = jobsInProcess();
    const script = 'process.stdin.on("end", () => process.exit(9)).on("data", () => process.exit(0))';
    const watcher = await box.invoke('jobs.start', { argv: node(script) });
    const filter = await box.invoke('jobs.start', { argv: ['wc', '-l'] });
    expect(await box.invoke('jobs.wait', { id: filter.id })).toMatchObject({ exitCode: 0 });
    await box.invoke('jobs.send', { id: watcher.id, text: '' });
    expect(await box.invoke('jobs.wait', { id: watcher.id })).toMatchObject({ exitCode: 0 });
  });

  test('is typed into under the rules for commands, and a password stays out of the audit', async () => {
    const box = jobsInProcess();
    const { id } = await box.invoke('jobs.start', { command: 'printf "Password: "; read word; exec sh', tty: true });
    const send = (text) => box.invoke('jobs.send', { id, text }, { door: 'mcp' });
    await expect.poll(() => box.events(id)).toHaveLength(1);
    await send('opensesame');
    await box.invoke('settings.update', { denyPatterns: ['^touch '] }, PERSON);
    await expect(send('true\rtouch x')).rejects.toThrow('deny pattern');
    await box.invoke('settings.update', { commands: 'off' }, PERSON);
    await expect(send('true')).rejects.toThrow('turned off');
    await expect(box.invoke('terminals.control', { id, keys: 'true\r' })).rejects.toThrow('Only a person');
    await expect(box.invoke('terminals.view', { id })).rejects.toThrow('Only a person');
    const { entries } = await box.invoke('audit.list', {});
    expect(entries.filter(({ purpose }) => purpose.startsWith('input'))).toHaveLength(3);
    expect(JSON.stringify(entries)).not.toContain('opensesame');
    await box.invoke('terminals.control', { id, keys: 'exit 4\r' }, PERSON);
    expect(await box.invoke('jobs.wait', { id })).toMatchObject({ exitCode: 4 });
  });
});

describe.runIf(isPosix)('a terminal', () => {
  test('answers a query for its cursor, and keeps the end of a burst', async () => {
    const box = jobsInProcess();
    const script = `process.stdin.setRawMode(true).once('data', () => { console.log('line\\n'.repeat(20000) + 'last'); process.exit(3) });
      process.stdout.write('\\x1b[6n')`;
    const { id } = await box.invoke('jobs.start', { argv: node(script), tty: true });
    expect(await box.invoke('jobs.wait', { id })).toMatchObject({ exitCode: 3, lines: 20_001 });
  });

  test('is joined, left, and joined again after the runtime was killed', async () => {
    const box = jobBox();
    const command = 'echo ready; while read line; do echo "$line in $(stty size)"; done; exit 5';
    const first = atTerminal(box, ['run', '--tty', '--name', 'echo', '-c', command]);
    await first.shows('ready');
    first.type('one\r');
    await first.shows('one in 17 91');
    first.type('\x1d');
    expect(await first.exit).toBe(0);
    await box.killRuntime();
    await box.json(['send', 'echo', 'two']);
    const second = atTerminal(box, ['attach', 'echo']);
    await second.shows('two in 17 91');
    second.type('\x04');
    await second.shows('exited with code 5');
  });

  test('runs Vitest in watch mode for an agent, which hears of a failure and quits it', async () => {
    const box = jobBox();
    const sum = (expected) =>
      box.write('shop-api/sum.test.js', `test('adds up', () => expect(1 + 1).toBe(${expected}))`);
    sum(2);
    const { call } = await box.mcp();
    const argv = [process.execPath, join(ROOT, 'node_modules/vitest/vitest.mjs'), '--globals'];
    const { id } = await call('monitor_start', { argv, tty: true, match: 'FAIL .* > ' });
    await box.printed(id, 'Waiting for file changes');
    sum(3);
    await expect
      .poll(() => box.events(id))
      .toMatchObject([{ type: 'match', text: expect.stringContaining('adds up') }]);
    await box.printed(id, 'Tests failed. Watching');
    expect(await call('monitor_start', { id, input: 'q', wait_s: 15 })).toMatchObject({ status: 'exited' });
    expect(box.events(id, 'question')).toEqual([]);
  });
});
