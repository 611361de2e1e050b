import { existsSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import * as maskedPty from '../../../core/supervision/jobs/launch/masked-pty.ts';
import { processControl } from '../../../core/supervision/jobs/launch/platform.ts';
import { jobsInProcess } from './in-process.ts';
import { isPosix } from './support.ts';

const NODE = `"${process.execPath}"`;
const NODE_FOLDER = dirname(process.execPath);
const burstCode = (lines) => `console.log("a line\\n".repeat(${lines}) + "the end"); process.exit(1)`;
const burst = (lines, node = NODE) => `${node} -e '${burstCode(lines)}'`;

const printsBeside = (node) =>
  `${node} -e 'process.stdout; fs.writeFileSync("up", ""); setInterval(() => {}, 1000)' &
  until [ -e up ]; do sleep 0.02; done; seq 400000; kill $!`;

const isLinux = process.platform === 'linux';

/** Landlock's fifth version is the first to govern ioctls. Asked of the kernel, so that a fault of Mio's skips nothing. */
const canMask =
  isLinux &&
  (await import('koffi')).default.load('libc.so.6').func('long syscall(long, long, long, long)')(444, 0, 0, 1) >= 5;

async function run(command, env = {}) {
  const box = jobsInProcess();
  const { id } = await box.invoke(
    'jobs.start',
    { command },
    { env: { ...box.env, PATH: `${NODE_FOLDER}${delimiter}${box.env.PATH}`, ...env } },
  );
  const job = await box.invoke('jobs.wait', { id });
  return { ...job, last: (await box.invoke('jobs.logs', { id, tail: 5 })).lines.map(({ text }) => text) };
}

function keepsLinesWhenReopened() {
  test('opening /dev/stderr or /dev/stdout loses no earlier line', async () => {
    const job = await run('echo 1; echo 2 >/dev/stderr; echo 3 >/dev/stdout');
    expect(job).toMatchObject({ last: ['1', '2', '3'], leftovers: 0 });
  });
}

describe.runIf(canMask || (isPosix && !isLinux))("a job's output", () => {
  keepsLinesWhenReopened();

  test('a Node program that a script starts keeps a last burst of 3 MB', async () => {
    const { lines, last } = await run(`true; ${burst(450_000)}`);
    expect([lines, last.at(-1)]).toEqual([450_001, 'the end']);
  });

  test('a program that prints beside a running Node is not refused', async () => {
    expect((await run(printsBeside(NODE))).lines).toBe(400_000);
  });

  test.runIf(isLinux)('has room for a pager that is redirected to /dev/stderr', async () => {
    expect((await run('stty size </dev/stderr')).last).toEqual(['32767 0']);
  });

  test.runIf(isLinux)('is held without a signal to the job, which would cut its write short', async () => {
    const box = jobsInProcess();
    const command = `trap 'echo signalled' CONT; touch up; until [ -e go ]; do sleep 0.02; done; echo done`;
    const { id } = await box.invoke('jobs.start', { command });
    await expect.poll(() => existsSync(join(box.project, 'up'))).toBe(true);
    const control = processControl(box.machine);
    const { pid, identity } = await control.findRoot(id, null);
    const release = await control.hold({ tag: id, pid, identity });
    release();
    box.write(join(box.project, 'go'), '');
    await box.invoke('jobs.wait', { id });
    expect((await box.invoke('jobs.logs', { id })).lines).toMatchObject([{ text: 'done' }]);
  });

  test('is no terminal', async () => {
    expect((await run(`[ -t 1 ] || [ -t 2 ] || echo neither`)).last).toEqual(['neither']);
  });

  test.runIf(isLinux)('leaves the job its privileges, and its other devices their ioctls', async () => {
    const { last } = await run('grep NoNewPrivs /proc/self/status; [ -t 3 ] 3<>/dev/ptmx && echo terminal');
    expect(last).toEqual([/NoNewPrivs.*/.exec(readFileSync('/proc/self/status', 'utf8'))[0], 'terminal']);
  });
});

describe.runIf(isLinux)("a job's output where no terminal can be masked", () => {
  beforeEach(() => {
    const opening = vi.spyOn(maskedPty, 'openMaskedPty').mockResolvedValue(undefined);
    return () => opening.mockRestore();
  });

  test('is a pipe', async () => {
    expect((await run('[ -p /dev/stdout ] && echo pipe')).last).toEqual(['pipe']);
  });

  keepsLinesWhenReopened();

  test.each([
    ['that is the job', burst(450_000)],
    ['that is the job, by its name', burst(450_000, 'node')],
    ['that a script starts, within the pipe', `true; ${burst(58_000)}`],
  ])('a Node program keeps its last burst: one %s', async (_, command) => {
    const { last, exitCode } = await run(command);
    expect([last.at(-1), exitCode]).toEqual(['the end', 1]);
  });

  test("node on the PATH is the user's own", async () => {
    expect((await run('command -v node')).last).toEqual([join(NODE_FOLDER, 'node')]);
  });

  test('Node starts another with the name and the variables that it asks for', async () => {
    const child =
      '["-p", "process.argv0 + Object.keys(process.env)"], { argv0: "mine", env: { A: 1 }, stdio: "inherit" }';
    expect((await run(`node -e 'child_process.spawn(process.execPath, ${child})'`)).last).toEqual(['mineA']);
  });

  test("Node's other pipes do not block", async () => {
    expect((await run(`node -e 'console.log(process.stdout.write("x".repeat(1e6)))' | tail -c 6`)).last).toEqual([
      'false',
    ]);
  });

  test('a Node program under the permission model is given nothing that it may not read', async () => {
    expect(await run(`${NODE} --permission -p 1 && node --permission -p 1`)).toMatchObject({ exitCode: 0 });
  });

  const show = 'echo "[$NODE_OPTIONS$MIO_NODE_OPTIONS]"';
  const starts = `${NODE} -e 'child_process.execSync(process.env.SHOW, { stdio: "inherit" })'`;
  test.each([
    [starts, ''],
    [starts, '--no-warnings'],
    [starts.replace(NODE, 'node'), '--no-warnings'],
    [`${NODE} -e 0 && ${show}`, ''],
  ])('what a job starts finds NODE_OPTIONS as the user set it (%#)', async (command, given) => {
    expect((await run(command, { SHOW: show, NODE_OPTIONS: given })).last).toEqual([`[${given}]`]);
  });
});
