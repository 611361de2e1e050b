// `npm run package [-- --linux dir]`: the desktop packages, for this system unless others are named.

import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { build, type Configuration } from 'electron-builder';
import { APP_ID } from '../electron/app-id.ts';
import { obtainElectron, STAND_IN } from './electron-runtime.ts';
import { fetchModel, MODEL_CACHE } from './fetch-model.ts';
import { fetchKoffiBindings } from './koffi-bindings.ts';
import { copyAllEngines } from './model-engine.ts';
import { fetchAllPtyBindings } from './pty-bindings.ts';

// biome-ignore lint/suspicious/noTemplateCurlyInString: electron-builder's own macro
const ARCH = '${arch}';

/** `platform` as better-sqlite3 names it. Each package carries its own bindings alone. */
const filesFor = (platform: string) => [
  'LICENSE',
  'dist/**',
  '!dist/prebuilds/*',
  `dist/prebuilds/${platform}-${ARCH}.node`,
  '!dist/pty/*/**',
  `dist/pty/${platform}-${ARCH}/**`,
  '!dist/koffi/*.node',
  `dist/koffi/${platform}-${ARCH}.node`,
  '!dist/onnx/*/**',
  `dist/onnx/${platform}-${ARCH}/**`,
];

/** macOS shows it when a project lies in one of the folders that it guards. */
const FOLDER_REASON = 'Mio tells your projects apart by their git folders, and runs your jobs in them.';

// Signing is set by electron-builder's variables: CSC_LINK, CSC_KEY_PASSWORD, WIN_CSC_LINK and APPLE_*.
const configuration: Configuration = {
  appId: APP_ID,
  productName: 'Mio',
  copyright: 'MIT licence',
  directories: { output: 'release' },
  npmRebuild: false,
  publish: null,
  // Hosts, workers and job keepers start from these files, and an archive can be no target of a spawn.
  asarUnpack: ['dist/**', '!dist/bin/electron-main.cjs'],
  extraResources: [{ from: MODEL_CACHE, to: 'app.asar.unpacked/dist/model' }],
  electronFuses: {
    runAsNode: true,
    enableCookieEncryption: false,
    enableNodeOptionsEnvironmentVariable: false,
    enableNodeCliInspectArguments: false,
    enableEmbeddedAsarIntegrityValidation: true,
    onlyLoadAppFromAsar: true,
    loadBrowserProcessSpecificV8Snapshot: false,
    grantFileProtocolExtraPrivileges: false,
    // Flipping fuses breaks the signature without which Apple silicon runs nothing.
    resetAdHocDarwinSignature: true,
  },
  electronLanguages: ['en-US', 'en', 'zh-CN', 'zh_CN'],
  mac: {
    files: filesFor('darwin'),
    target: ['dmg', 'zip'].map((target) => ({ target: target as 'dmg' | 'zip', arch: ['arm64', 'x64'] })),
    icon: 'dist/icons/app.png',
    category: 'public.app-category.developer-tools',
    hardenedRuntime: true,
    extendInfo: {
      LSUIElement: true,
      NSDesktopFolderUsageDescription: FOLDER_REASON,
      NSDocumentsFolderUsageDescription: FOLDER_REASON,
      NSDownloadsFolderUsageDescription: FOLDER_REASON,
    },
  },
  win: { files: filesFor('win32'), target: 'nsis', icon: 'dist/icons/app.ico' },
  nsis: { oneClick: true, perMachine: false, deleteAppDataOnUninstall: false },
  linux: {
    files: filesFor('linux'),
    target: ['AppImage', 'deb'],
    icon: 'dist/icons/app.png',
    category: 'Development',
    // The deb links this name into /usr/bin, where "mio" is to be the command line.
    executableName: 'mio-desktop',
    maintainer: 'The Mio contributors',
  },
  deb: {
    // electron-builder's own list lacks the last two, without which not even a hook starts.
    depends: [
      ...'libgtk-3-0 libnotify4 libnss3 libxss1 libxtst6 xdg-utils libatspi2.0-0 libuuid1 libsecret-1-0'.split(' '),
      'libgbm1',
      'libasound2t64 | libasound2',
    ],
    // With curl, a hook need not start Electron.
    recommends: ['curl', 'git'],
  },
  // No version in the name: hosts are pointed at this file, and an upgrade replaces it.
  appImage: { artifactName: `Mio-${ARCH}.AppImage` },
};

const targets = { type: 'string', multiple: true } as const;
const { values } = parseArgs({ options: { linux: targets, mac: targets, win: targets, output: { type: 'string' } } });
if (values.output) Object.assign(configuration, { directories: { output: values.output } });

// An unpacked folder is for tests, and may use the Electron that is at hand. A release always gets the real one.
if (values.linux?.join() === 'dir' && !values.mac && !values.win) {
  const electron = obtainElectron();
  if (electron.executable === null) throw new Error(electron.reason);
  const version = electron.isStandIn ? { electronVersion: STAND_IN.electronVersion } : {};
  Object.assign(configuration, { electronDist: dirname(electron.executable), ...version });
} else {
  fetchAllPtyBindings();
  fetchKoffiBindings();
  copyAllEngines();
}
await fetchModel();

const { linux, mac, win } = values;
await build({ projectDir: join(import.meta.dirname, '..'), config: configuration, publish: 'never', linux, mac, win });
