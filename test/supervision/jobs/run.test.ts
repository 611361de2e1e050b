import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { takeRuntimeLock } from '../../../core/doors/runtime/lock.ts';
import { jobFiles } from '../../../core/supervision/jobs/files.ts';
import { pruneJobs } from '../../../core/supervision/jobs/retention.ts';
import { isAlive } from '../../support/sandbox.ts';
import { gate, isPosix, jobBox, node } from './support.ts';

describe.runIf(isPosix)('mio run', () => {
  test('passes on input, output and the exit code', async () => {
    const box = jobBox();
    const script = 'cat; echo 错误 >&2; printf "no newline"; exit 3';
    expect(await box.run(['run', '--', 'sh', '-c', script], { input: 'in\n' })).toEqual({
      stdout: 'in\n错误\nno newline',
      stderr: '',
      code: 3,
    });
    expect(await box.json(['run', '--', 'echo', '$HOME; *', '--json'])).toMatchObject({
      status: 'exited',
      exitCode: 0,
      output: '$HOME; * --json\n',
    });
    expect(await box.json(['run', '-c', 'exit 137'])).toMatchObject({ exitCode: 137, signal: null });
    const killed = await box.json(['run', '--', 'sh', '-c', 'kill -9 $$']);
    expect(killed).toMatchObject({ status: 'exited', exitCode: null, signal: 'SIGKILL' });
    expect(box.events(killed.id)).toMatchObject([{ type: 'exit', episodeId: null, data: { wake: false } }]);
  });

  test('streams while the command runs, and hands it Ctrl-C', async () => {
    const box = jobBox();
    const cli = box.start([
      'run',
      '--',
      ...node(
        'process.on("SIGINT", () => { console.log("bye"); process.exit(7) }); console.log("up"); setInterval(() => {}, 1e3)',
      ),
    ]);
    let output = '';
    cli.stdout.on('data', (chunk) => (output += chunk));
    await expect.poll(() => output).toBe('up\n');
    cli.kill('SIGINT');
    expect(await once(cli, 'close')).toEqual([7, null]);
    expect(output).toBe('up\nbye\n');
  });

  test('a closed pipe ends a foreground job, but a killed CLI leaves it to the background', async () => {
    const box = jobBox();
    const printer = (name) => box.start(['run', '--name', name, '-c', 'while :; do echo tick; sleep 0.1; done']);
    const [piped, killed] = [printer('piped'), printer('killed')];
    await Promise.all([once(piped.stdout, 'data'), once(killed.stdout, 'data')]);
    killed.kill('SIGKILL');
    piped.stdout.destroy();
    await once(piped, 'exit');
    expect([(await box.get('piped')).status, (await box.get('killed')).status]).toEqual(['stopped', 'running']);
  });

  test('a job from a sandbox is not restarted outside it', async () => {
    const box = jobBox();
    const { id } = await box.invoke('jobs.prepare', { argv: ['false'], restartOnFailure: true });
    await box.invoke('jobs.launch', { id }, { confinement: 'another' });
    expect(await box.ended(id)).toMatchObject({ exitCode: 1, restarts: 0, restartOnFailure: false });
  });

  test("runs in the caller's folder and environment, whatever the runtime's", async () => {
    const box = jobBox();
    await box.json(['runtime', 'start']);
    const tools = join(box.write('tools/only-here', '#!/bin/sh\npwd; env\n'), '..');
    chmodSync(join(tools, 'only-here'), 0o755);
    const env = { ...box.env, PATH: `${tools}:${box.env.PATH}`, FLAVOUR: 'mint', ELECTRON_RUN_AS_NODE: '1' };
    for (const door of ['cli', 'mcp']) {
      const { id } = await box.launch({ argv: ['only-here'], cwd: '..' }, { door, env });
      await box.ended(id);
      const lines = await box.log(id);
      expect(lines).toEqual(expect.arrayContaining([box.home, 'FLAVOUR=mint', 'PYTHONUNBUFFERED=1']));
      expect(lines.join()).not.toContain('ELECTRON_RUN_AS_NODE');
    }
  });

  test('keeps the variables that a shell cannot name, and exported functions', async () => {
    const box = jobBox();
    const env = {
      ...box.env,
      'discovery.type': 'single-node',
      'BASH_FUNC_greet%%': '() { echo hello; }',
      BASH_ENV: box.write('start-up', 'echo sourced'),
    };
    for (const [input, lines, ending] of [
      [{ argv: ['printenv', 'discovery.type'] }, ['single-node'], { exitCode: 0 }],
      [{ command: 'greet >/dev/stderr; exit 137' }, ['sourced', 'hello'], { exitCode: 137, signal: null }],
      [{ argv: ['sh', '-c', 'kill -9 $$'] }, [], { exitCode: null, signal: 'SIGKILL' }],
    ]) {
      const { id } = await box.launch(input, { env });
      expect(await box.ended(id)).toMatchObject(ending);
      expect(await box.log(id)).toEqual(lines);
    }
  });

  test("naming Mio's own files costs the runtime no lock", async () => {
    const box = jobBox();
    await box.invoke('runtime.info');
    const paths = ['mio.db', 'mio.db-shm', 'run/runtime.lock'].map((name) => join(box.mioHome, name));
    await box.ended((await box.launch({ argv: ['ls', ...paths] }, { door: 'mcp' })).id);
    expect(takeRuntimeLock(box.machine)).toBeUndefined();
    symlinkSync(paths[2], join(box.project, 'link'));
    for (const path of [...paths, 'link']) {
      const { id } = await box.invoke('watches.file', { path });
      expect(await box.invoke('watches.checkNow', { id })).toMatchObject({ health: 'blind' });
    }
    expect(takeRuntimeLock(box.machine)).toBeUndefined();
  });

  test('refuses bad input with its cause before anything starts', async () => {
    const box = jobBox();
    box.write('shop-api/plain.sh', 'echo hi');
    for (const [input, message] of [
      [{ argv: ['no-such-tool'] }, '"no-such-tool" was not found on the PATH'],
      [{ command: 'no-such-tool --flag' }, '"no-such-tool" was not found'],
      [{ argv: ['npm run dev'] }, 'pass it as a shell command'],
      [{ argv: ['./plain.sh'] }, 'is not executable'],
      [{ argv: ['true'], match: '(' }, 'Unterminated group'],
      [{ argv: ['true'], cwd: 'nowhere' }, 'is not a folder'],
      [{ argv: ['true'], command: 'true' }, 'either argv'],
      [{ argv: ['a\0b'] }, 'NUL'],
      [{ argv: ['true'], lifetime: 'session' }, 'over MCP'],
    ]) {
      await expect(box.launch(input)).rejects.toThrow(message);
    }
    await expect(box.launch({ argv: ['true'] }, { door: 'window', cwd: null })).rejects.toThrow('full path');
    expect((await box.invoke('jobs.list')).jobs).toEqual([]);
    for (const command of ['cd .. && true', 'A=1 true', 'f() { :; }; f', 'f () { :; }; f', 'missing || true']) {
      expect(await box.ended((await box.launch({ command })).id)).toMatchObject({ exitCode: 0 });
    }
  });

  test('a name gives the running job in its folder, and another worktree its own', async () => {
    const box = jobBox();
    const input = { name: 'web', argv: ['sleep', '300'] };
    const started = await Promise.all([1, 2, 3].map(() => box.launch(input)));
    expect(new Set(started.map(({ id }) => id)).size).toBe(1);
    expect(started.filter(({ existing }) => !existing)).toHaveLength(1);
    await expect(box.launch({ name: 'web', argv: ['sleep', '301'] })).rejects.toThrow('another command');
    const cwd = join(box.home, 'second');
    box.git(box.project, 'worktree', 'add', cwd);
    const other = await box.launch(input, { cwd });
    expect(other.id).not.toBe(started[0].id);
    expect(await box.json(['stop', 'web'], { cwd })).toMatchObject({ id: other.id, status: 'stopped' });
    expect(await box.get(started[0].id.slice(0, 10))).toMatchObject({ status: 'running' });
    expect((await box.json(['stop', 'all'])).jobs).toMatchObject([{ id: started[0].id, status: 'stopped' }]);
  });

  test('times out, and only agents get a timeout unasked', async () => {
    const box = jobBox();
    expect((await box.run(['run', '--timeout', '0.2', '--', 'sleep', '300'])).code).toBe(124);
    const sleeper = { argv: ['sleep', '300'] };
    const agents = await box.launch(sleeper, { door: 'mcp', host: 'codex', sessionId: 's1' });
    expect(agents).toMatchObject({ host: 'codex', sessionId: 's1' });
    expect(Date.parse(agents.timeoutAt) - Date.parse(agents.startedAt)).toBe(3_600_000);
    expect((await box.launch({ ...sleeper, timeoutSeconds: 0 }, { door: 'mcp' })).timeoutAt).toBeNull();
    expect((await box.launch(sleeper)).timeoutAt).toBeNull();
    expect(await box.json(['run', '-b', '--session', 's2', '--timeout', '300d', '--', 'sleep', '300'])).toMatchObject({
      sessionId: 's2',
      status: 'running',
    });
  });

  test('restarts a running or finished job under the same id and log', async () => {
    const box = jobBox();
    const first = await box.launch({ command: 'echo run; sleep 300' });
    await box.printed(first.id, 'run');
    const second = await box.json(['restart', first.id]);
    expect(second).toMatchObject({ id: first.id, status: 'running', restarts: 1 });
    expect([isAlive(first.pid), isAlive(second.pid)]).toEqual([false, true]);
    expect(box.events(first.id)).toEqual([]);
    await box.printed(first.id, 'Restarted.\nrun');
    await box.invoke('jobs.stop', { id: first.id });
    await box.invoke('jobs.restart', { id: first.id }, { door: 'window', cwd: null });
    await expect.poll(() => box.log(first.id)).toEqual(['run', '[mio] Restarted.', 'run', 'run']);
  });

  test('a finished job that prints the same again is logged and matched again', async () => {
    const box = jobBox();
    const { id } = await box.launch({ argv: ['echo', 'Error'], match: 'Error' });
    await box.ended(id);
    await box.invoke('jobs.restart', { id });
    expect(await box.ended(id)).toMatchObject({ restarts: 1, matches: 2 });
    expect(await box.log(id)).toEqual(['Error', 'Error']);
  });

  test('a crash loop is one exit event with a count', async () => {
    const box = jobBox();
    const { id } = await box.launch({ command: 'echo "Error in $$"; exit 2', match: 'Error', maxRestarts: 3 });
    expect(await box.ended(id)).toMatchObject({ status: 'exited', exitCode: 2, restarts: 3, matches: 4 });
    expect(box.events(id, 'exit')).toMatchObject([{ count: 4, data: { exitCode: 2, status: 'exited' } }]);
    expect(box.events(id, 'match').length).toBeLessThanOrEqual(2);
    const mended = await box.launch({ command: '[ -e tried ] || { touch tried; exit 1; }', restartOnFailure: true });
    expect(await box.ended(mended.id)).toMatchObject({ exitCode: 0, restarts: 1 });
  });

  test('logs -f follows to the end, across a killed runtime', async () => {
    const box = jobBox();
    const { id } = await box.launch({ command: `echo one; ${gate('go')}; echo two` });
    const follower = box.start(['logs', '-f', id]);
    let output = '';
    follower.stdout.on('data', (chunk) => (output += chunk));
    await expect.poll(() => output).toBe('one\n');
    await box.killRuntime();
    box.open('go');
    expect(await once(follower, 'close')).toEqual([0, null]);
    expect(output).toBe('one\ntwo\n');
    expect(await box.json(['logs', id, '--since', '1'])).toMatchObject({ lines: [{ n: 2, text: 'two' }], next: 2 });
  });

  test('a secret in argv, the environment or the output reaches neither the database nor a reply', async () => {
    const box = jobBox();
    const key = `sk-ant-${'Ab1'.repeat(12)}`;
    const argv = [
      'sh',
      '-c',
      `echo "key $1"; echo "password=$PASSWORD"; ${gate('go')}; exit 1`,
      'sh',
      key,
      '--password',
      'hunter2 x9',
    ];
    const job = await box.launch({ argv, match: '.' }, { env: { ...box.env, PASSWORD: 'tr0ub4dor-3' } });
    const files = jobFiles(box.machine, job.id);
    expect(statSync(files.spec).mode & 0o777).toBe(0o600);
    box.open('go');
    const replies = [
      job,
      await box.ended(job.id),
      await box.log(job.id),
      box.events(job.id),
      await box.invoke('audit.list'),
    ];
    const stored = readdirSync(box.mioHome).filter((name) => /^mio\.db(-wal)?$/.test(name));
    box.mio.close();
    const everything = JSON.stringify(replies) + stored.map((name) => readFileSync(join(box.mioHome, name), 'latin1'));
    for (const secret of [key, 'tr0ub4dor', 'hunter2']) expect(everything).not.toContain(secret);
    expect(await box.log(job.id, { search: 'tr0ub' })).toEqual([]);
    await box.invoke('jobs.remove', { id: job.id });
    expect(existsSync(files.spec)).toBe(false);
  });

  test('old jobs are pruned with their logs, and running ones never', async () => {
    const box = jobBox();
    const done = await box.ended((await box.launch({ argv: ['echo', 'hi'] })).id);
    const running = await box.launch({ argv: ['sleep', '300'] });
    await expect(box.invoke('jobs.remove', { id: running.id })).rejects.toThrow('still running');
    pruneJobs(box.mio, (id) => id === running.id);
    expect(await box.log(done.id)).toEqual(['hi']);
    box.clock.offset = 15 * 86_400_000;
    pruneJobs(box.mio, (id) => id === running.id);
    expect((await box.invoke('jobs.list')).jobs.map(({ id }) => id)).toEqual([running.id]);
    expect(existsSync(jobFiles(box.machine, done.id).folder)).toBe(false);
  });
});
