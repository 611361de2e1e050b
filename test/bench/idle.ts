// What Mio costs while nothing happens. The parts only wait, so they run side by side, each in a home of its own.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { appCommand, canRunDesktop } from '../support/desktop.ts';
import { startDisplay } from '../support/display.ts';
import { ROOT } from '../support/sandbox.ts';
import { addManyTranscripts } from './histories.ts';
import { cpuSeconds, inSandbox, judge, megabytesOf, show, statFields } from './measure.ts';

/** Until no file or job counts as lately active. */
const SETTLE_SECONDS = 35;
/** Long enough to take in one sweep of all transcripts. */
const TRAY_SECONDS = 300;
const QUIET = 100;

const EMPTY_APP = `
const { app, Menu, nativeImage, Tray } = require('electron');
app.whenReady().then(() => {
  globalThis.tray = new Tray(nativeImage.createFromBitmap(Buffer.alloc(1024, 255), { width: 16, height: 16 }));
  tray.setContextMenu(Menu.buildFromTemplate([{ role: 'quit' }]));
});`;

function withDescendants(...roots) {
  const parents = readdirSync('/proc').flatMap((name) => {
    try {
      return /^\d+$/.test(name) ? [[Number(name), Number(statFields(name)[1])]] : [];
    } catch {
      return [];
    }
  });
  const pids = new Set(roots);
  for (const pid of pids) for (const [child, parent] of parents) if (parent === pid) pids.add(child);
  return [...pids];
}

async function idleCost(findPids, seconds) {
  const total = (figure) => findPids().reduce((sum, pid) => sum + figure(pid), 0);
  await sleep(SETTLE_SECONDS * 1000);
  const before = total(cpuSeconds);
  await sleep(seconds * 1000);
  const share = (100 * (total(cpuSeconds) - before)) / seconds;
  const megabytes = total((pid) => megabytesOf(pid, 'Pss'));
  return { share, megabytes, text: `${share.toFixed(2)}% of a core, ${megabytes.toFixed(0)} MB PSS` };
}

/** With no debugger attached, which would itself cost memory. */
async function startTrayApp(box, folder) {
  const display = await startDisplay(box);
  const { executablePath, args } = appCommand('--hidden');
  const words = args.map((word) => (word === ROOT ? folder : word));
  const app = spawn(executablePath, words, { env: display.env, cwd: box.home, stdio: 'ignore' });
  const exited = once(app, 'exit');
  box.onDispose(() => app.kill() && exited);
  while ((await display.tray.labels()).length === 0) {
    if (app.exitCode !== null) throw new Error(`The app in ${folder} ended with code ${app.exitCode}.`);
    await sleep(200);
  }
  return app.pid;
}

/** One after the other: two Electrons would share their pages, and each seem smaller. */
async function tray() {
  const empty = await inSandbox(async (box) => {
    box.write('empty/index.js', EMPTY_APP);
    const app = await startTrayApp(box, dirname(box.write('empty/package.json', '{"name":"empty","main":"index.js"}')));
    return idleCost(() => withDescendants(app), 10);
  });
  show('An empty Electron tray app (baseline)', empty.text);
  await inSandbox(async (box) => {
    await addManyTranscripts(box);
    await box.invoke('settings.update', { onboarded: true });
    box.mio.close();
    const app = await startTrayApp(box, ROOT);
    // Asking the runtime itself could start one under Node, before the app has started its own.
    let state = { running: false };
    while (!state.running) state = await box.json(['observe', '--status']);
    const [whole, runtime] = await Promise.all([
      idleCost(() => withDescendants(app, state.pid), TRAY_SECONDS),
      idleCost(() => [state.pid], TRAY_SECONDS),
    ]);
    show('Mio in the tray, 5,000 transcripts', whole.text);
    show('  of which the runtime', runtime.text);
    judge('In the tray: share of a core', whole.share, 0.3, '%');
    judge('In the tray: PSS above the empty app', whole.megabytes - empty.megabytes, 80, ' MB');
  });
}

async function quietWork(box) {
  const { pid } = await box.invoke('runtime.info');
  show('A runtime with nothing to do (baseline)', (await idleCost(() => [pid], 60)).text);
  for (let n = 0; n < QUIET; n++) {
    await box.invoke('watches.file', { path: box.write(`shop-api/logs/${n % 10}/${n}.log`, 'started\n'), ok: 'DONE' });
    await box.invoke('jobs.start', { command: 'echo started; exec sleep 900', name: `quiet-${n}`, match: 'ERROR' });
  }
  judge(
    `A runtime with ${QUIET} quiet jobs and ${QUIET} file watches`,
    (await idleCost(() => [pid], 60)).share,
    1,
    '%',
  );
}

async function waitingHook(box) {
  const input = JSON.stringify({ session_id: 'idle', cwd: box.project, hook_event_name: 'Stop' });
  await box.run(['hook', 'claude-code'], { input });
  const waiter = box.start(['hook', 'claude-code', '--wait'], { env: { CLAUDE_CODE_ENTRYPOINT: 'cli' } });
  waiter.stdin.end(input);
  show('A hook that waits for a wake', (await idleCost(() => [waiter.pid], 60)).text);
}

await Promise.all([canRunDesktop('The tray benchmark') && tray(), inSandbox(quietWork), inSandbox(waitingHook)]);
