import { existsSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { parsePayload, textOf } from '../../agents/hooks/payload.ts';
import { startChangeFeed } from '../../base/store/changes.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { HostName } from '../../contract/host-names.ts';
import { hostProcess, processExists } from '../../supervision/processes/host-process.ts';
import { ensureSession, findSession, updateSession } from '../../supervision/sessions/sessions.ts';
import type { WakeRow } from '../../supervision/wakes/claim.ts';
import { startWaker } from '../../supervision/wakes/waker.ts';

const HOST_CHECK_MS = 2000;

/** A resumed session still reads as gone until the hook that started beside this one has run. */
const STARTING_MS = 5000;

/** The newest waiter takes the session, and the one before it leaves. */
function enlist(mio: Mio, host: HostName, sessionId: string): void {
  if (findSession(mio.store, sessionId)?.waiter_pid === process.pid) return;
  mio.store.write('sessions', () => {
    ensureSession(mio, host, sessionId);
    updateSession(mio.store, sessionId, { waiter_pid: process.pid });
  });
}

/** Runs a waker for the sessions that this process holds, until `ended` settles or the host or Mio's data is gone. */
async function wait(mio: Mio, send: (wake: WakeRow) => void, ended: Promise<unknown>, check = () => {}): Promise<void> {
  const [parent, hostPid] = [process.ppid, hostProcess(mio.machine.platform) ?? process.ppid];
  const orphaned = Promise.withResolvers<void>();
  const changes = startChangeFeed(mio.store, mio.log);
  const held = "SELECT session_id AS id FROM agent_sessions WHERE state != 'gone' AND waiter_pid = ?";
  const waker = startWaker(mio, changes, {
    sessions: () => mio.store.all<{ id: string }>(held, process.pid).map(({ id }) => id),
    send,
    upkeep: () => void check(),
  });
  const hostCheck = setInterval(() => {
    if (process.ppid !== parent || !processExists(hostPid) || !existsSync(mio.store.db.name)) orphaned.resolve();
    else check();
  }, HOST_CHECK_MS);
  await Promise.race([ended, orphaned.promise]);
  clearInterval(hostCheck);
  waker.dispose();
  changes.dispose();
}

/** For Claude Code: resolves to the text of one wake, or to nothing when this waiter is no longer wanted. */
export async function waitForOneWake(mio: Mio, host: HostName, sessionId: string): Promise<string | undefined> {
  const { promise: ended, resolve: end } = Promise.withResolvers<void>();
  const started = performance.now();
  let text: string | undefined;
  enlist(mio, host, sessionId);
  await wait(
    mio,
    (wake) => {
      text = wake.text;
      end();
    },
    ended,
    () => {
      const session = findSession(mio.store, sessionId);
      const isOver = session?.state === 'gone' && performance.now() - started > STARTING_MS;
      if (session?.waiter_pid !== process.pid || isOver) end();
    },
  );
  return text;
}

/** For Mio's plugins: reads `{session_id}` lines, and writes a `{session_id, text}` line for each wake. */
export async function streamWakes(mio: Mio, host: HostName): Promise<void> {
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
  await wait(mio, ({ session_id, text }) => process.stdout.write(`${JSON.stringify({ session_id, text })}\n`), ended);
}
