import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { canRunDesktop } from '../support/desktop.ts';
import { startDisplay } from '../support/display.ts';
import { ROOT, sandbox } from '../support/sandbox.ts';

const START = join(ROOT, 'build', 'start.ts');

test.runIf(process.platform === 'linux').each([
  [{}, 'There is no display'],
  [{ DISPLAY: ':0', ELECTRON_OVERRIDE_DIST_PATH: '/no/such/folder' }, 'there is no /no/such/folder/electron'],
])('with %j, npm start says why and serves the dashboard', async (env, reason) => {
  const box = sandbox({ env });
  const { stdout, stderr } = await promisify(execFile)(process.execPath, [START], { env: box.env });
  expect(stderr).toContain(reason);
  expect(await (await fetch(stdout.trim())).text()).toContain('<title>Mio</title>');
});

describe.runIf(canRunDesktop('npm start'))('with a display', () => {
  test('npm start puts Mio in the tray, and ends when Mio quits', async () => {
    const box = sandbox();
    box.chooseToRead();
    const { env, tray } = await startDisplay(box);
    const { ELECTRON_OVERRIDE_DIST_PATH } = process.env;
    const start = spawn(process.execPath, [START], { env: { ...env, ELECTRON_OVERRIDE_DIST_PATH }, stdio: 'ignore' });
    const exited = once(start, 'exit');
    box.onDispose(() => start.kill() && exited);
    await expect.poll(tray.labels).toContain('Nothing running');
    await tray.click(/Quit Mio/);
    expect(await exited).toEqual([0, null]);
  });
});
