import { chmodSync, existsSync, readdirSync, truncateSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { readTextIfPresent } from '../../../core/base/system/home.ts';
import { searchFolders } from '../../../core/base/system/programs.ts';
import { windowsTool } from '../../../core/base/system/windows.ts';
import { shellCommand, shellFor } from '../../../core/supervision/jobs/command-line.ts';
import { commandEnv } from '../../../core/supervision/jobs/environment.ts';
import {
  jobFiles,
  readCommandPid,
  readEnding,
  UNREAD_SPOOL_BYTES,
  writeSpec,
} from '../../../core/supervision/jobs/files.ts';
import { keeperExecutable } from '../../../core/supervision/jobs/launch/keeper-home.ts';
import { lsofListeners, netstatListeners } from '../../../core/supervision/jobs/launch/ports.ts';
import { windowsControl } from '../../../core/supervision/jobs/launch/windows.ts';
import { preflight } from '../../../core/supervision/jobs/preflight.ts';
import { runOnce } from '../../../core/supervision/jobs/run-once.ts';
import { psTable } from '../../../core/supervision/processes/table.ts';
import { membersOf } from '../../../core/supervision/processes/tree.ts';
import { isAlive, sandbox } from '../../support/sandbox.ts';
import { isPosix, node } from './support.ts';

describe('macOS', () => {
  const PS = `
    1     0     1 Ss   Mon Dec  7 08:00:00 2026     /sbin/launchd
  500     1   500 Ss   Fri Dec 25 09:00:00 2026     /bin/sh -c trap
  501   500   500 S    Fri Dec 25 09:00:00 2026     npm run dev
  502     1   500 S    Fri Dec 25 09:00:01 2026     orphan in the group
  503   501   503 Ss   Fri Dec 25 09:00:01 2026     child in its own session
  504     1   504 Ss   Fri Dec 25 09:00:02 2026     daemon PATH=/bin MIO_JOB_ID=job_a
  505   501   500 Z    Fri Dec 25 09:00:02 2026     <defunct>
  600     1   600 Ss   Fri Dec 25 09:00:02 2026     other MIO_JOB_ID=job_ab`;
  const members = async (identity) =>
    membersOf({ tag: 'job_a', pid: 500, identity }, await psTable(async () => PS).all())
      .map(({ pid }) => pid)
      .sort();

  test('ps gives the whole tree, and a reused pid only what carries the tag', async () => {
    expect(await members('Fri Dec 25 09:00:00 2026')).toEqual([500, 501, 502, 503, 504]);
    expect(await members('Thu Dec 24 17:00:00 2026')).toEqual([504]);
  });

  test('lsof gives the ports', async () => {
    expect(await lsofListeners(async () => 'p501\nf23\nn*:3000\np503\nf5\nn[::1]:9229\n', [501, 503])).toEqual([
      { pid: 501, port: 3000 },
      { pid: 503, port: 9229 },
    ]);
  });
});

describe('Windows', () => {
  test('programs are found through Path', () => {
    const env = { Path: '"C:\\Program Files\\nodejs"', PATHEXT: '.EXE;.CMD', ComSpec: 'C:\\Windows\\cmd.exe' };
    expect(searchFolders('win32', env, 'C:\\app')).toEqual(['C:\\app', 'C:\\Program Files\\nodejs']);
    expect(searchFolders('win32', env)).toEqual(['C:\\Program Files\\nodejs']);
    expect(shellFor('win32', env)).toBe('C:\\Windows\\cmd.exe');
  });

  test('words become a command in the quoting of each shell', () => {
    const words = ['C:\\bin\\x.exe', 'a "b" & c', 'C:\\My Files\\', ''];
    expect(shellCommand('win32', words)).toBe('C:\\bin\\x.exe "a ""b"" & c" "C:\\My Files\\\\" ""');
    for (const platform of ['linux', 'darwin']) expect(shellCommand(platform, ['x', 'a & b'])).toBe("x 'a & b'");
  });

  test('a command of several lines is refused, since cmd.exe would drop all but the first', async () => {
    const start = (platform) => () => preflight({ platform }, { command: 'cd app\nnpm test' }, '.', {});
    expect(start('win32')).toThrow('only its first line');
    for (const platform of ['linux', 'darwin']) expect(start(platform)).not.toThrow();
    const check = { command: 'cd app\nnpm test', cwd: '.', env: {}, timeoutMs: 1000 };
    expect((await runOnce({ platform: 'win32' }, check)).spawnError).toContain('only its first line');
  });

  test("the system's tools are named in full, whatever the working folder holds", () => {
    expect(windowsTool({ SystemRoot: 'D:\\Win' }, 'taskkill')).toBe('D:\\Win\\System32\\taskkill.exe');
  });

  test('netstat gives the ports in any language', async () => {
    const listing =
      '  TCP    0.0.0.0:3000    0.0.0.0:0    ABHÖREN    41\r\n  TCP    [::]:80    [::]:0    LISTENING    4\r\n  TCP    10.0.0.2:5000    10.0.0.9:443    HERGESTELLT    41\r\n';
    expect(await netstatListeners({}, async () => listing)).toEqual([
      { pid: 41, port: 3000 },
      { pid: 4, port: 80 },
    ]);
  });

  test('a process that may not be signalled is still running', async () => {
    const kill = vi.spyOn(process, 'kill').mockImplementationOnce(() => {
      throw Object.assign(new Error('kill EPERM'), { code: 'EPERM' });
    });
    const running = windowsControl({}, async () => '').isRunning({ pid: process.pid, identity: null });
    kill.mockRestore();
    expect(await running).toBe(true);
  });

  /** Elsewhere, taskkill's full path is a plain name to look for on the PATH. */
  function standInForTaskkill(box) {
    const script = '#!/bin/sh\n[ "$1 $3 $4" = "/pid /T /F" ] && kill -9 $(pgrep -P "$2") "$2"\n';
    const path = box.write(`tools/${windowsTool(box.env, 'taskkill')}`, script);
    chmodSync(path, 0o755);
    vi.stubEnv('PATH', `${dirname(path)}:${process.env.PATH}`);
    box.onDispose(vi.unstubAllEnvs);
  }

  function keep(box, argv) {
    if (isPosix) standInForTaskkill(box);
    const control = windowsControl(box.machine, async () => '');
    const spec = { id: `job_${process.pid}`, argv, cwd: box.project, env: box.env };
    const tree = { tag: spec.id, pid: null, identity: null };
    writeSpec(box.machine, spec);
    box.onDispose(() => control.stop(tree));
    return { control, tree, files: jobFiles(box.machine, spec.id), started: control.spawn(spec, 'ignore') };
  }

  test('the keeper writes the output and the exit code, and then goes', async () => {
    const { files, started } = keep(sandbox(), node('console.log("out"); process.exitCode = 5'));
    const keeper = await started;
    await expect.poll(() => readEnding(files)).toMatchObject({ exitCode: 5, signal: null });
    expect(readTextIfPresent(files.spool)).toBe('out\n');
    await expect.poll(() => isAlive(keeper)).toBe(false);
  });

  test('the keeper caps a spool that nobody empties', async () => {
    const { files, started } = keep(sandbox(), node('console.log("out")'));
    truncateSync(files.spool, UNREAD_SPOOL_BYTES);
    await started;
    await expect.poll(() => readEnding(files)).toBeDefined();
    expect(readTextIfPresent(files.spool)).toContain(` ${UNREAD_SPOOL_BYTES + 4} bytes of output were dropped`);
  });

  test('the keeper proves its pid, holds its output, and is the root that is killed', async () => {
    const box = sandbox();
    const script =
      'setInterval(() => { if (fs.existsSync("go") && !fs.existsSync("said")) { fs.writeSync(1, "late\\n"); fs.writeFileSync("said", "") } }, 20)';
    const { control, tree, files, started } = keep(box, node(script));
    const keeper = await started;
    await expect.poll(() => readCommandPid(files)).toBeDefined();
    expect(await control.findRoot(tree.tag, null)).toMatchObject({ pid: keeper });
    const release = await control.hold(tree);
    box.write('shop-api/go', '');
    await expect.poll(() => existsSync(join(box.project, 'said'))).toBe(true);
    expect(readTextIfPresent(files.spool)).toBe('');
    release();
    await expect.poll(() => readTextIfPresent(files.spool)).toBe('late\n');
    expect(await control.stop(tree)).toEqual([]);
    await expect.poll(() => [isAlive(keeper), isAlive(readCommandPid(files))]).toEqual([false, false]);
    expect(await control.isRootAlive({ ...tree, pid: process.pid }, false)).toBe(false);
  });

  test("the app's keepers run from a copy outside the install folder", async () => {
    const box = sandbox();
    const [executable] = ['Mio.exe', 'ffmpeg.dll', 'icudtl.dat', 'resources.pak'].map((name) =>
      box.write(`app/${name}`, ''),
    );
    const copies = await Promise.all(
      [1, 2].map(() => keeperExecutable({ ...box.machine, executable, isElectron: true })),
    );
    expect(copies[0].startsWith(box.mioHome)).toBe(true);
    expect(readdirSync(dirname(copies[1])).sort()).toEqual(['ffmpeg.dll', 'icudtl.dat', 'mio-keeper.exe']);
  });
});

test("an AppImage's folders stay out of a job's environment", () => {
  const env = {
    APPIMAGE: '/opt/Mio.AppImage',
    APPDIR: '/tmp/.mount_1',
    PATH: '/tmp/.mount_1/bin:/bin',
    LD_LIBRARY_PATH: '/tmp/.mount_1/lib',
  };
  expect(commandEnv(env, '/app', 'job_a')).toEqual({
    PATH: '/bin',
    PWD: '/app',
    PYTHONUNBUFFERED: '1',
    MIO_JOB_ID: 'job_a',
  });
});

describe.runIf(isPosix)('runOnce', () => {
  const run = (box, command, options = {}) =>
    runOnce(box.machine, { command, cwd: box.project, env: box.env, timeoutMs: 60_000, ...options });

  test('keeps the end of the output, and says why a command could not start', async () => {
    const box = sandbox();
    expect(await run(box, 'seq 100000; exit 3', { maxBytes: 13 })).toMatchObject({
      exitCode: 3,
      output: '99999\n100000\n',
    });
    expect((await run(box, 'true', { cwd: join(box.home, 'gone') })).spawnError).toContain('ENOENT');
  });

  test('lets a command open /dev/stderr', async () => {
    const result = await run(sandbox(), 'set -e; echo 1 >/dev/stdout; echo 2 >/dev/stderr');
    expect([result.exitCode, result.output.trim().split('\n').sort()]).toEqual([0, ['1', '2']]);
  });

  test('leaves nothing running, after an exit or a timeout', async () => {
    const box = sandbox();
    const { output, exitCode } = await run(box, 'trap "" TERM; sleep 300 & echo $!');
    expect([exitCode, isAlive(Number(output))]).toEqual([0, false]);
    expect(await run(box, 'sleep 300 & wait', { timeoutMs: 100 })).toMatchObject({ timedOut: true, exitCode: null });
  });
});
