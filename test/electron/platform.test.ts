import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isTrustedSender } from '../../electron/channels.ts';
import { homeFromArguments, loginItem } from '../../electron/login-item.ts';
import { offerMoveToApplications } from '../../electron/move-app.ts';
import { userEnv } from '../../electron/shell-env.ts';
import { wordsFor } from '../../electron/words.ts';
import { sandbox } from '../support/sandbox.ts';

test('only the top frame of the window, on its own page, is trusted', () => {
  const frame = { url: 'mio://app/#/memory' };
  const contents = { mainFrame: frame };
  const elsewhere = { mainFrame: { url: 'mio://app.example.com/' } };
  expect([
    isTrustedSender({ sender: contents, senderFrame: frame }, contents),
    isTrustedSender({ sender: contents, senderFrame: { ...frame } }, contents),
    isTrustedSender({ sender: contents, senderFrame: null }, contents),
    isTrustedSender({ sender: contents, senderFrame: frame }, undefined),
    isTrustedSender({ sender: elsewhere, senderFrame: elsewhere.mainFrame }, elsewhere),
  ]).toEqual([true, false, false, false, false]);
});

test('Linux starts at login through a quoted autostart entry', () => {
  const { machine, home } = sandbox();
  const item = loginItem({ ...machine, platform: 'linux', mioHome: '/data/mio' }, undefined, [
    '/opt/My $Apps/100%/mio',
  ]);
  item.set(true);
  expect(item.state()).toBe('on');
  expect(readFileSync(join(home, '.config/autostart/mio.desktop'), 'utf8')).toContain(
    'Exec=env MIO_HOME=/data/mio "/opt/My \\\\$Apps/100%%/mio" --hidden\n',
  );
  item.set(false);
  expect(item.state()).toBe('off');
});

test('an autostart entry that names the app where it used to be counts as off', () => {
  const machine = { ...sandbox().machine, platform: 'linux' };
  loginItem(machine, undefined, ['/downloads/Mio.AppImage']).set(true);
  expect(loginItem(machine, undefined, ['/apps/Mio.AppImage']).state()).toBe('off');
});

const on = (platform, mioHome = join('/ada', '.mio-intelligence')) => ({ platform, home: '/ada', mioHome });

test('Windows reads its login entry back by the same path and arguments, and macOS can want approval', () => {
  const entries = new Map();
  const api = {
    setLoginItemSettings: ({ openAtLogin, path, args }) => entries.set(`${path} ${args}`, openAtLogin),
    getLoginItemSettings: ({ path, args }) => ({
      openAtLogin: entries.get(`${path} ${args}`),
      status: !path && 'requires-approval',
    }),
  };
  const windows = loginItem(on('win32'), api, ['C:\\Mio\\Mio.exe']);
  windows.set(true);
  expect([windows.state(), ...entries.keys()]).toEqual(['on', '"C:\\Mio\\Mio.exe" --hidden']);
  expect(loginItem(on('darwin'), api, ['/Applications/Mio.app']).state()).toBe('needs-approval');
});

test('a login item keeps a custom home', () => {
  const entries = [];
  const api = { setLoginItemSettings: (entry) => entries.push(entry) };
  loginItem(on('win32', 'D:\\My data'), api, ['electron.exe', 'C:\\My clone']).set(true);
  expect(entries[0].args).toEqual(['C:\\My clone', '--mio-home=D:\\My data', '--hidden']);
  expect(homeFromArguments(entries[0].args)).toEqual({ MIO_HOME: 'D:\\My data' });

  const { home } = sandbox();
  const agents = join(home, 'Library/LaunchAgents');
  const mac = loginItem({ ...on('darwin', '/data/mio'), home }, undefined, [
    '/Applications/Mio.app/Contents/MacOS/Mio',
  ]);
  mac.set(true);
  expect(readFileSync(join(agents, readdirSync(agents)[0]), 'utf8')).toContain(
    '<key>MIO_HOME</key><string>/data/mio</string>',
  );
  expect(mac.state()).toBe('on');
  mac.set(false);
  expect(mac.state()).toBe('off');
});

test('a login entry that Task Manager has switched off counts as off', () => {
  const api = { getLoginItemSettings: () => ({ openAtLogin: true, launchItems: [{ enabled: false }] }) };
  expect(loginItem(on('win32'), api, ['C:\\Mio\\Mio.exe']).state()).toBe('off');
});

test.each([
  ['/private/var/folders/x/AppTranslocation/1/d/Mio.app/Contents/MacOS/Mio', true],
  ['/Volumes/Mio 1.0.0-arm64/Mio.app/Contents/MacOS/Mio', true],
  ['/Volumes/Tools/Mio.app/Contents/MacOS/Mio', false],
  ['/Applications/Mio.app/Contents/MacOS/Mio', false],
  ['C:\\Mio\\Mio.exe', false],
  ['/opt/Mio/mio-desktop', false],
])('an app at %s moves to Applications, if the user agrees: %s', (executable, moves) => {
  const app = { moveToApplicationsFolder: () => true };
  const answering = (button) =>
    offerMoveToApplications({ executable }, app, { showMessageBoxSync: () => button }, wordsFor('en', 'en'));
  expect([answering(0), answering(1)]).toEqual([moves, false]);
});

test.skipIf(process.platform === 'win32')("an app opened from a menu gets the login shell's environment", async () => {
  const box = sandbox();
  const SHELL = box.write('shell', '#!/bin/sh\necho Welcome\nexport CODEX_HOME="/a b"\neval "$2"\necho Bye\n');
  chmodSync(SHELL, 0o755);
  expect(await userEnv({ ...box.machine, env: { ...box.env, SHELL } })).toMatchObject({
    CODEX_HOME: '/a b',
    HOME: box.home,
  });
  expect(await userEnv({ ...box.machine, env: { ...box.env, SHELL: '/no/such/shell' } })).toMatchObject({
    HOME: box.home,
  });
});
