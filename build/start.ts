// `npm start`: the tray app where it can run, else the runtime and the dashboard.
import { spawn, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { electronFlags, obtainElectron } from './electron-runtime.ts';

/** An exit this soon means that Electron cannot run here: a missing library, say, or a dead display. */
const START_UP_MS = 15_000;

const root = join(import.meta.dirname, '..');

function serveDashboard(reason: string): void {
  console.error(`The tray app cannot run here. ${reason}\nMio runs in the background instead. Open this address:`);
  const { status } = spawnSync(process.execPath, [join(root, 'dist/bin/mio.cjs'), 'dashboard'], { stdio: 'inherit' });
  process.exitCode = status ?? 1;
}

function startApp(executable: string, flags: string[]): void {
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
  const app = spawn(executable, [...flags, root, ...process.argv.slice(2)], { env, stdio: 'inherit' });
  const startedAt = performance.now();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => app.kill(signal));
  app.once('error', (error) => serveDashboard(`Electron did not start: ${error.message}`));
  app.once('exit', (code, signal) => {
    if (code === 0 || app.killed) return;
    if (performance.now() - startedAt < START_UP_MS) serveDashboard(`Electron ended with ${signal ?? `code ${code}`}.`);
    else process.exitCode = code ?? 1;
  });
}

if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
  serveDashboard('There is no display: neither DISPLAY nor WAYLAND_DISPLAY is set.');
} else {
  const electron = obtainElectron();
  if (electron.executable === null) serveDashboard(electron.reason);
  else startApp(electron.executable, electronFlags(electron));
}
