import { spawnSync } from 'node:child_process';
import { chmodSync, cpSync, readFileSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { launcherPath, launchWithoutShell, refreshLauncher } from '../../../core/agents/adapter/launcher.ts';
import { batchLauncher } from '../../../core/agents/adapter/launcher-scripts.ts';
import { shakeHands } from '../../../core/manage/install/handshake.ts';
import { ROOT, sandbox } from '../../support/sandbox.ts';
import { install, read, readJson, statusOf } from './host-files.ts';

const AWKWARD_HOME = "~/José's $HOME 商店";
const REPORTER = `console.log(JSON.stringify({ script: __filename, words: process.argv.slice(2), env: process.env }));`;

/** A stand-in for a copy of Mio, which prints how it was started. */
function fakeCopy(box, name, builtAt, more = {}) {
  const programs = dirname(box.write(`${name}/mio.cjs`, REPORTER));
  utimesSync(box.write(`${name}/runtime.cjs`, ''), builtAt, builtAt);
  return { ...box.machine, programs, ...more };
}

const launch = (box, ...words) =>
  spawnSync(launcherPath(box.machine), words, { env: { PATH: '/nowhere' }, encoding: 'utf8' });
const started = (box, ...words) => JSON.parse(launch(box, ...words).stdout);

test('it serves MCP from awkward paths with no Node on the PATH', async () => {
  const box = sandbox({ env: { MIO_HOME: AWKWARD_HOME } });
  const copy = join(box.home, 'Приложения 2');
  cpSync(join(ROOT, 'dist/bin'), join(copy, 'bin'), { recursive: true });
  symlinkSync(join(ROOT, 'dist/prebuilds'), join(copy, 'prebuilds'));
  refreshLauncher({ ...box.machine, programs: join(copy, 'bin') });
  const bare = { ...box.machine, env: { HOME: box.home, PATH: '/nowhere' } };
  const { tools } = await shakeHands(bare, { command: launcherPath(box.machine), args: ['mcp'], env: {} });
  expect(tools).toBeGreaterThan(0);
});

test('the newest copy that still exists runs, whichever started last', () => {
  const box = sandbox({ env: { MIO_HOME: AWKWARD_HOME } });
  const [older, newer] = [fakeCopy(box, 'older', 1000), fakeCopy(box, 'newer', 2000, { isElectron: true })];
  expect([newer, older, newer, older].map(refreshLauncher)).toEqual([true, true, false, false]);
  expect(started(box, 'search', 'two words')).toMatchObject({
    script: join(newer.programs, 'mio.cjs'),
    words: ['search', 'two words'],
    env: { MIO_HOME: box.mioHome, ELECTRON_RUN_AS_NODE: '1' },
  });

  rmSync(newer.programs, { recursive: true });
  expect(started(box).script).toBe(join(older.programs, 'mio.cjs'));
  expect(started(box).env.ELECTRON_RUN_AS_NODE).toBeUndefined();
  rmSync(older.programs, { recursive: true });
  expect(launch(box, 'mcp')).toMatchObject({ status: 127, stderr: expect.stringContaining('no longer where') });
});

test('an AppImage is named by its file, never by its passing mount', () => {
  const box = sandbox();
  const mount = join(box.home, '.mount_1');
  // Like the real one: a new folder at each start, its own PATH, and a flag put first unless it is there.
  const image = box.write(
    'My Apps/Mio.AppImage',
    `#!/bin/sh\ncase " $* " in *" --no-sandbox "*) ;; *) set -- --no-sandbox "$@" ;; esac
export APPDIR=${box.home}/.mount_2\nPATH=$APPDIR:$PATH exec $APPDIR/electron "$@"\n`,
  );
  chmodSync(image, 0o755);
  const env = { APPIMAGE: image, APPDIR: mount };
  refreshLauncher(fakeCopy(box, '.mount_1/app', 1, { isElectron: true, executable: join(mount, 'electron'), env }));
  rmSync(mount, { recursive: true });
  const { programs } = fakeCopy(box, '.mount_2/app', 1);
  cpSync(process.execPath, join(box.home, '.mount_2/electron'));
  expect(started(box, 'hook', 'codex')).toMatchObject({
    script: join(programs, 'mio.cjs'),
    words: ['hook', 'codex'],
    env: { PATH: '/nowhere', ELECTRON_RUN_AS_NODE: '1' },
  });
});

test("another program's AppImage variables are ignored", () => {
  const box = sandbox();
  refreshLauncher(fakeCopy(box, 'mio', 1, { env: { APPIMAGE: '/opt/Editor.AppImage', APPDIR: '/tmp/.mount_E' } }));
  expect(readFileSync(launcherPath(box.machine), 'utf8')).not.toContain('AppImage');
});

test('an app that macOS has translocated installs nothing', async () => {
  const box = sandbox();
  box.machine.executable = '/private/var/folders/x/AppTranslocation/1/d/Mio.app/Contents/MacOS/Mio';
  await expect(install(box, 'codex')).rejects.toThrow('Applications folder');
});

test('every hook succeeds in silence with Mio gone, and with the launcher gone too', async () => {
  const box = sandbox({ env: { MIO_HOME: AWKWARD_HOME } });
  Object.assign(box.machine, fakeCopy(box, 'app', 1));
  const files = {
    'claude-code': '.claude/settings.json',
    codex: '.codex/hooks.json',
    gemini: '.gemini/settings.json',
    workbuddy: '.workbuddy/settings.json',
    cursor: '.cursor/hooks.json',
  };
  for (const host of Object.keys(files)) await install(box, host);
  const entries = Object.values(files).flatMap((file) => Object.values(readJson(box, file).hooks).flat());
  const commands = [...new Set(entries.flatMap((entry) => entry.hooks ?? entry).map(({ command }) => command))];
  const run = (command) => spawnSync('/bin/sh', ['-c', command], { env: {}, encoding: 'utf8' });
  expect(commands.map((command) => JSON.parse(run(command).stdout).words.join(' '))).toEqual([
    'hook claude-code',
    'hook claude-code --wait',
    'hook codex',
    'hook gemini',
    'hook workbuddy',
    'hook cursor',
  ]);

  box.write('app/mio.cjs', "console.error('wake up'); process.exit(2);");
  expect(commands.map((command) => run(command).status)).toEqual([0, 2, 0, 0, 0, 0]);
  expect(run(commands[1]).stderr).toBe('wake up\n');
  for (const gone of [box.machine.programs, launcherPath(box.machine)]) {
    rmSync(gone, { recursive: true });
    for (const command of commands) expect(run(command)).toMatchObject({ status: 0, stdout: '', stderr: '' });
  }
});

describe('on Windows', () => {
  const windows = (box, name) =>
    Object.assign(box.machine, fakeCopy(box, name, 1, { platform: 'win32', isElectron: true }));

  test('an MCP entry names the executable, so a move needs a repair, which leaves the hooks as they are', async () => {
    const box = sandbox();
    windows(box, 'Programs');
    await install(box, 'gemini');
    const { mcpServers, hooks } = readJson(box, '.gemini/settings.json');
    expect(mcpServers.mio).toEqual({
      command: process.execPath,
      args: [join(box.home, 'Programs/mio.cjs'), 'mcp'],
      env: { MIO_HOME: box.mioHome, ELECTRON_RUN_AS_NODE: '1', MIO_HOST: 'gemini' },
    });

    rmSync(box.machine.programs, { recursive: true });
    windows(box, 'Moved');
    expect(await statusOf(box, 'gemini')).toMatchObject({ state: 'needs-repair' });
    await box.invoke('hosts.repair', { host: 'gemini' });
    expect(launchWithoutShell(box.machine).args).toEqual([join(box.home, 'Moved/mio.cjs')]);
    expect(readJson(box, '.gemini/settings.json')).toMatchObject({
      mcpServers: { mio: { args: [join(box.home, 'Moved/mio.cjs'), 'mcp'] } },
      hooks,
    });
  });

  test.each([
    ['C:\\nvm\\v24.1.0\\node.exe', '~/.mio', 'C:\\Windows\\System32\\cmd.exe'],
    ['C:\\Program Files\\nodejs\\node.exe', '~/.mio', 'C:\\Program Files\\nodejs\\node.exe'],
    ['C:\\nvm\\v24.1.0\\node.exe', '~/R&D', 'C:\\nvm\\v24.1.0\\node.exe'],
  ])('with %s and a home in %s, an MCP entry runs %s', (executable, MIO_HOME, command) => {
    const box = sandbox({ env: { MIO_HOME } });
    expect(launchWithoutShell({ ...box.machine, env: {}, platform: 'win32', executable }).command).toBe(command);
  });

  test('the batch launcher stays ASCII for any user name, and switches the code page only for other folders', () => {
    const inFolder = (folder) =>
      batchLauncher('C:\\Users\\José', [
        { kind: 'electron', executable: `${folder}\\Mio.exe`, script: `${folder}\\mio.cjs` },
      ]);
    expect(inFolder('C:\\Users\\José\\100%')).toContain('"%USERPROFILE%\\100%%\\Mio.exe"');
    expect(inFolder('C:\\Users\\José\\100%')).not.toMatch(/\P{ASCII}|chcp/u);
    expect(inFolder('D:\\商店')).toMatch(/chcp.* 65001 <nul.*商店/s);
  });

  test('each host gets a hook in the language of its shell, and knows it again', async () => {
    const box = sandbox({ env: { MIO_HOME: '~/100% 商店' } });
    windows(box, 'Programs');
    const hosts = ['claude-code', 'codex', 'gemini', 'workbuddy', 'hermes'];
    for (const host of hosts) await install(box, host);
    const launcher = join(box.mioHome, 'bin/mio.cmd');
    const first = (file) => readJson(box, file).hooks.SessionStart[0].hooks[0];
    expect(first('.claude/settings.json')).toEqual({
      type: 'command',
      command: `${box.home}/"100% 商店"/bin/mio hook claude-code ; exit 0`,
      timeout: 10,
    });
    expect(first('.codex/hooks.json').command).toBe(`cmd /d /c call "${launcher}" hook codex`);
    expect(first('.gemini/settings.json').command).toBe(`try { & '${launcher}' hook gemini } catch {}; exit 0`);
    expect(first('.workbuddy/settings.json').command).toBe(
      `'${launcher.slice(0, -4)}' hook workbuddy 2>/dev/null || true`,
    );
    expect(parseYaml(read(box, 'AppData/Local/hermes/config.yaml')).hooks.pre_llm_call[0].command).toContain('mio.cmd');
    for (const host of hosts) expect(await install(box, host)).toMatchObject({ changed: false });
  });
});
