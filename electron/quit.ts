import { setTimeout as sleep } from 'node:timers/promises';
import { app, dialog, powerMonitor } from 'electron';
import { connectToRuntime } from '../core/base/socket/connection.ts';
import type { Machine } from '../core/base/system/machine.ts';
import type { Invoke } from '../core/contract/operations.ts';
import type { Supervisor } from './supervisor.ts';
import type { Words } from './words.ts';

const PATIENCE_MS = 10_000;

/** Fails when a runtime that hangs has not answered in time. */
function inTime<Answer>(answer: Promise<Answer>): Promise<Answer> {
  return Promise.race([answer, sleep(PATIENCE_MS).then(() => Promise.reject(new Error('No answer.')))]);
}

async function isStillNeeded(invoke: Invoke): Promise<boolean> {
  const [{ jobs }, watches, { loops }, { goals }, dashboard] = await Promise.all([
    invoke('jobs.list', { running: true }),
    invoke('watches.summary', {}),
    invoke('loops.list', {}),
    invoke('goals.list', {}),
    invoke('dashboard.status', {}),
  ]);
  const isActive = [...loops, ...goals].some(({ status }) => status === 'active');
  return jobs.length + watches.active > 0 || isActive || dashboard.running;
}

/** False when the user cancels. */
async function settleJobs(invoke: Invoke, words: Words): Promise<boolean> {
  const { jobs } = await inTime(invoke('jobs.list', { running: true }));
  if (jobs.length === 0) return true;
  const buttons = [words.keepRunning, words.stopJobs, words.cancel];
  const { response } = await dialog.showMessageBox({
    type: 'question',
    title: words.quit,
    message: words.stillRunning(jobs.length),
    detail: words.quitDetail,
    buttons,
    cancelId: buttons.indexOf(words.cancel),
    noLink: true,
  });
  if (buttons[response] === words.stopJobs) await invoke('jobs.stopAll', {});
  return buttons[response] !== words.cancel;
}

let mayQuit = false;

/** The Dock's Quit goes past every menu. A shutdown must not be held up by a question. */
export function askBeforeDockQuits(quit: () => void): void {
  powerMonitor.on('shutdown', () => {
    mayQuit = true;
  });
  app.on('before-quit', (event) => {
    if (mayQuit) return;
    event.preventDefault();
    quit();
  });
}

/** Asks about running jobs, and takes the runtime along unless it still has work. */
export async function quitApp(machine: Machine, runtime: Supervisor, words: Words): Promise<void> {
  try {
    if (!(await settleJobs(runtime.invoke, words))) return;
    if (!(await inTime(isStillNeeded(runtime.invoke)))) {
      runtime.dispose();
      await inTime(connectToRuntime(machine).then((connection) => connection?.retire()));
    }
  } catch {
    // A runtime that is down or does not answer is no reason to refuse quitting.
  }
  mayQuit = true;
  app.quit();
}
