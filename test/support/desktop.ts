import { _electron } from 'playwright-core';
import { electronFlags, installedElectron } from '../../build/electron-runtime.ts';
import { startDisplay } from './display.ts';
import { findProgram, requires } from './requires.ts';
import { ROOT } from './sandbox.ts';

/** For `describe.runIf`. */
export function canRunDesktop(suite) {
  const hasXvfb = findProgram('Xvfb');
  return requires(suite, {
    'xvfb (on Linux)': hasXvfb,
    dbus: findProgram('dbus-daemon'),
    dunst: findProgram('dunst'),
    'Electron (or set ELECTRON_OVERRIDE_DIST_PATH)': !hasXvfb || installedElectron().executable,
  });
}

export function appCommand(...words) {
  const electron = installedElectron();
  return { executablePath: electron.executable, args: [...electronFlags(electron), ROOT, ...words] };
}

/** Starts the built app in real Electron on a display of its own. It ends with the sandbox. */
export async function launchApp(box, { args = [], env = {}, ...displayOptions } = {}) {
  const display = await startDisplay(box, displayOptions);
  const app = await _electron.launch({
    ...appCommand(...args),
    env: { ...display.env, ...env },
    cwd: box.home,
    timeout: 60_000,
  });
  const child = app.process();
  const exited = new Promise((done) => child.once('exit', done));
  // Quitting would ask about running jobs.
  box.onDispose(() => child.kill() && exited);
  return {
    ...display,
    app,
    exited,
    /** The open window, or the next to open. */
    window: async () => app.windows()[0] ?? app.waitForEvent('window', { timeout: 60_000 }),
  };
}
