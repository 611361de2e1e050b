import { existsSync } from 'node:fs';
import { createInterface } from 'node:readline';
import type { Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { parsePayload, textOf } from '../../agents/hooks/payload.ts';
import type { Waiting } from '../../agents/hooks/protocol.ts';
import { readSettings } from '../../base/settings/settings.ts';
import { startChangeFeed } from '../../base/store/changes.ts';
import type { Mio } from '../../base/store/mio.ts';
import { codeOf } from '../../contract/errors.ts';
import type { HostName } from '../../contract/host-names.ts';
import { hostProcess, processExists } from '../../supervision/processes/host-process.ts';
import { hostRun } from '../../supervision/processes/host-run.ts';
import { hasSidecar } from '../../supervision/processes/sidecars.ts';
import { ensureSession, findSession, updateSession } from '../../supervision/sessions/sessions.ts';
import { handOver } from '../../supervision/wakes/hand-over.ts';
import { hasLateCalls } from '../../supervision/wakes/late-calls.ts';
import { keepRuntimeForWakes } from '../../supervision/wakes/revive.ts';
import { type Route, startWaker } from '../../supervision/wakes/waker.ts';

const HOST_CHECK_MS = 2000;

/** A resumed session still reads as gone until the hook that started beside this one has run. */
const STARTING_MS = 5000;

const SIDECAR_START_MS = 4000;
const SIDECAR_CHECK_MS = 500;

interface HeldWake {
  text: string;
  end(isThrough: boolean): void;
}

/** The newest waiter takes the session, and the one before it leaves. */
function enlist(mio: Mio, host: HostName, sessionId: string): void {
  if (findSession(mio.store, sessionId)?.waiter_pid === process.pid) return;
  const parent = process.ppid;
  for (;;) {
    try {
      mio.store.write('sessions', () => {
        if (!findSession(mio.store, sessionId)) ensureSession(mio, host, sessionId);
        updateSession(mio.store, sessionId, { waiter_pid: process.pid });
      });
      return;
    } catch (error) {
      // Each try waits for the other writer, and nobody waits for this process.
      if (!codeOf(error)?.startsWith('SQLITE_BUSY') || process.ppid !== parent) throw error;
    }
  }
}

/** Runs a waker for the sessions that this process holds, until `ended` settles or the host or Mio's data is gone. */
async function wait(mio: Mio, send: Route['send'], ended: Promise<unknown>, check = () => {}): Promise<void> {
  const [parent, hostPid] = [process.ppid, hostProcess(mio.machine.platform) ?? process.ppid];
  const orphaned = Promise.withResolvers<void>();
  keepRuntimeForWakes(mio);
  const changes = startChangeFeed(mio.store, mio.log);
  const held = "SELECT session_id AS id FROM agent_sessions WHERE state != 'gone' AND waiter_pid = ?";
  const waker = startWaker(mio, changes, {
    sessions: () => mio.store.all<{ id: string }>(held, process.pid).map(({ id }) => id),
    send,
    upkeep: () => void check(),
  });
  const hostCheck = setInterval(() => {
    if (process.ppid !== parent || !processExists(hostPid) || !existsSync(mio.store.db.name)) orphaned.resolve();
    else if (hasLateCalls(mio.machine)) waker.look();
    else check();
  }, HOST_CHECK_MS);
  await Promise.race([ended, orphaned.promise]);
  clearInterval(hostCheck);
  waker.dispose();
  changes.dispose();
}

/** Resolves once the host's stream of prompts has ended, or has given no sign of being open. */
async function streamEnd({ machine }: Mio, hostPid: number): Promise<void> {
  const patientUntil = performance.now() + SIDECAR_START_MS;
  while (!hasSidecar(machine, hostPid) && performance.now() < patientUntil) await sleep(SIDECAR_CHECK_MS);
  while (hasSidecar(machine, hostPid)) await sleep(SIDECAR_CHECK_MS);
}

/** For a background hook: resolves to a wake that it must give by ending, or to nothing when it is not, or no longer, wanted. */
export async function waitAsHook(
  mio: Mio,
  host: HostName,
  { pidVariable, promptSource, send }: Waiting,
  sessionId: string,
): Promise<HeldWake | undefined> {
  const { machine } = mio;
  const run = hostRun(machine, pidVariable && machine.env[pidVariable]);
  const source = run && promptSource(machine.env, run);
  if (!source || readSettings(mio.store).paused) return undefined;
  const { promise: ended, resolve: end } = Promise.withResolvers<void>();
  const started = performance.now();
  let held: HeldWake | undefined;
  enlist(mio, host, sessionId);
  if (source === 'stream') streamEnd(mio, run.pid).then(end, () => end());
  await wait(
    mio,
    (wake, endTelling) => {
      if (send) {
        handOver(mio, send, wake)
          .finally(() => endTelling(true))
          .catch((error) => mio.log.error('A wake could not be recorded', error));
      } else {
        held = { text: wake.text, end: endTelling };
        end();
      }
    },
    ended,
    () => {
      const session = findSession(mio.store, sessionId);
      const isOver = session?.state === 'gone' && performance.now() - started > STARTING_MS;
      if (session?.waiter_pid !== process.pid || isOver) end();
    },
  );
  return held;
}

/** For Mio's plugins: reads `{session_id}` lines, and writes a `{session_id, text}` line for each wake. */
export async function streamWakes(mio: Mio, host: HostName, output: Writable): Promise<void> {
  const { promise: ended, resolve: end, reject: fail } = Promise.withResolvers<void>();
  createInterface({ input: process.stdin })
    .on('close', end)
    .on('line', (line) => {
      const sessionId = textOf(parsePayload(line).session_id);
      try {
        if (sessionId) enlist(mio, host, sessionId);
      } catch (error) {
        // The plugin starts another waiter, from whichever Mio is then installed.
        fail(error);
      }
    });
  const send: Route['send'] = ({ session_id, text }, endTelling) =>
    output.write(`${JSON.stringify({ session_id, text })}\n`, (error) => endTelling(!error));
  await wait(mio, send, ended);
}
