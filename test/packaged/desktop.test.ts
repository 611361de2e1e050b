import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { electronFlags, installedElectron } from '../../build/electron-runtime.ts';
import { canRunDesktop } from '../support/desktop.ts';
import { startDisplay } from '../support/display.ts';
import { findProgram } from '../support/requires.ts';
import { ROOT, sandbox } from '../support/sandbox.ts';

const SCRIPT = 'resources/app.asar.unpacked/dist/bin/mio.cjs';
const run = promisify(execFile);

describe.runIf(canRunDesktop('The Linux package'))('the Linux package', () => {
  const output = mkdtempSync(join(tmpdir(), 'mio-release-'));
  const built = join(output, 'linux-unpacked');
  beforeAll(() => run(process.execPath, [join(ROOT, 'build/package.ts'), '--linux', 'dir', '--output', output]));
  afterAll(() => rmSync(output, { recursive: true, force: true }));

  /** A machine with Claude Code's folder, the app in an awkward place, and no Node on the PATH. */
  function userMachine() {
    const box = sandbox();
    const [folder, tools] = [join(box.home, 'My Apps 应用'), join(box.home, 'tools')];
    for (const path of [tools, join(box.home, '.claude')]) mkdirSync(path);
    for (const tool of ['sh', 'cat', 'mv', 'rm', 'cp', 'mktemp', 'sleep'])
      symlinkSync(findProgram(tool), join(tools, tool));
    execFileSync('cp', ['-al', built, folder]);
    const env = { ...box.env, PATH: tools };
    const options = { cwd: box.project, env };
    const json = async (command, words, more = {}) =>
      JSON.parse((await run(command, [...words, '--json'], { ...options, env: { ...env, ...more } })).stdout);
    const read = (name) => JSON.parse(readFileSync(join(box.home, name), 'utf8'));

    async function asHost() {
      const entry = read('.claude.json').mcpServers.mio;
      const client = new Client({ name: 'claude-code', version: '1' });
      box.onDispose(() => client.close());
      await client.connect(new StdioClientTransport({ ...entry, cwd: box.project, env: { ...env, ...entry.env } }));
      return client;
    }

    function sessionStartHook() {
      const { command, args } = read('.claude/settings.json').hooks.SessionStart[0].hooks[0];
      const input = JSON.stringify({
        hook_event_name: 'SessionStart',
        session_id: crypto.randomUUID(),
        cwd: box.project,
      });
      const patient = { ...options, env: { ...env, MIO_HOOK_TIMEOUT_MS: '30000' }, input, encoding: 'utf8' };
      return args ? execFileSync(command, args, patient) : execFileSync('/bin/sh', ['-c', command], patient);
    }

    return { box, folder, env, json, asHost, sessionStartHook, launcher: join(box.mioHome, 'bin', 'mio') };
  }

  async function startApp({ box, env }, executable) {
    const display = await startDisplay(box);
    const words = [...electronFlags(installedElectron()), '--hidden'];
    const app = spawn(executable, words, { env: { ...display.env, PATH: env.PATH }, stdio: 'ignore' });
    const exited = once(app, 'exit');
    const stop = () => app.kill() && exited;
    box.onDispose(stop);
    await expect.poll(display.tray.labels).toContain('Nothing running');
    return { ...display, stop };
  }

  test('has its fuses set, and only its own bindings', async () => {
    const wire = await getCurrentFuseWire(join(built, 'mio-desktop'));
    const on = Object.keys(FuseV1Options).filter((name) => wire[FuseV1Options[name]] === '1'.charCodeAt(0));
    expect(on).toEqual(['RunAsNode', 'EnableEmbeddedAsarIntegrityValidation', 'OnlyLoadAppFromAsar']);
    expect(readdirSync(join(built, SCRIPT, '../../prebuilds'))).toEqual([`linux-${process.arch}.node`]);
    for (const part of ['pty', 'onnx']) {
      expect(readdirSync(join(built, SCRIPT, '../..', part))).toEqual([`linux-${process.arch}`]);
    }
  });

  test('installs into a host, and serves a handshake, a hook, the model and a notification, also after a move', async () => {
    const machine = userMachine();
    const { box, folder, json, asHost, sessionStartHook, launcher } = machine;
    box.chooseToRead();
    const app = await startApp(machine, join(folder, 'mio-desktop'));
    expect(await json(launcher, ['install', 'claude-code'])).toMatchObject({ changed: true });
    const client = await asHost();
    await client.callTool({
      name: 'memory_record',
      arguments: { content: 'Prices are stored in cents', kind: 'decision' },
    });
    expect(sessionStartHook()).toContain('Prices are stored in cents');
    await json(launcher, ['remember', 'Customers were charged twice']);
    await json(launcher, ['model', 'wait']);
    const { results } = await json(launcher, ['search', 'shoppers debited repeatedly']);
    expect(results[0].content).toBe('Customers were charged twice');
    const command = 'echo "node mode: [$ELECTRON_RUN_AS_NODE]"; sleep 1';
    await client.callTool({
      name: 'monitor_start',
      arguments: { command, name: 'probe', match: 'node mode', background: true },
    });
    await expect
      .poll(app.notifications.all)
      .toContainEqual({ title: 'probe matched', body: expect.stringContaining('node mode: []') });
    await expect.poll(app.tray.labels).not.toContain('probe > Stop');

    await app.stop();
    const moved = join(box.home, 'moved');
    renameSync(folder, moved);
    expect(sessionStartHook()).toBe('');
    await startApp(machine, join(moved, 'mio-desktop'));
    await expect.poll(sessionStartHook).toContain('Prices are stored in cents');
    expect((await (await asHost()).listTools()).tools.length).toBeGreaterThan(0);
  });

  // A script plays the AppImage: it lays the app out at a new path for each run, and removes it afterwards.
  test('works from a path that changes at each start', async () => {
    const { box, folder, json, asHost, sessionStartHook } = userMachine();
    const image = box.write(
      'Mio.AppImage',
      `#!/bin/sh
export APPIMAGE="$0" APPDIR="$(mktemp -d "$HOME/.mount_XXXXXX")"
cp -al "${folder}/." "$APPDIR"
[ -n "$INSIDE" ] && set -- "$APPDIR/$INSIDE" "$@"
"$APPDIR/mio-desktop" "$@"; code=$?
rm -rf "$APPDIR"; exit $code\n`,
    );
    chmodSync(image, 0o755);
    const installed = await json(image, ['install', 'claude-code'], { ELECTRON_RUN_AS_NODE: '1', INSIDE: SCRIPT });
    expect(installed.observer.running).toBe(true);
    const inside = { ELECTRON_RUN_AS_NODE: '1', INSIDE: SCRIPT };
    const { id } = await json(image, ['run', '-b', '--tty', '-c', 'read word; [ -t 0 ] && exit $word'], inside);
    await json(image, ['send', id, '6'], inside);
    await expect.poll(() => box.invoke('jobs.list')).toMatchObject({ jobs: [{ exitCode: 6, leftovers: 0 }] });
    const client = await asHost();
    await client.callTool({
      name: 'memory_record',
      arguments: { content: 'Prices are stored in cents', kind: 'decision' },
    });
    expect(sessionStartHook()).toContain('Prices are stored in cents');
    const { content } = await client.callTool({
      name: 'monitor_start',
      arguments: { command: 'echo mounted', match: 'mounted' },
    });
    expect(content[0].text).toContain('mounted');
    expect(readFileSync(join(box.home, '.claude.json'), 'utf8')).not.toContain('.mount_');
  });
});
