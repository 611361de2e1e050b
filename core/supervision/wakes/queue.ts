import { once } from 'node:events';
import spawn from 'cross-spawn';
import { envToRun, findExecutable } from '../../agents/hosts/executables.ts';
import { findHomes } from '../../agents/hosts/homes.ts';
import { ALL_HOSTS } from '../../agents/hosts/registry.ts';
import { redact } from '../../base/redaction/redact.ts';
import type { Mio } from '../../base/store/mio.ts';
import { endTreeOn } from '../../base/system/end-tree.ts';
import { clip, oneLine } from '../../base/system/text.ts';
import { reasonOf } from '../../contract/errors.ts';
import { type Message, say } from '../../contract/message.ts';
import { openSessions } from '../sessions/sessions.ts';
import type { WakeRow } from './claim.ts';

const TIMEOUT_MS = 30_000;

/** The hosts that are woken by a command of their own. */
const QUEUED = ALL_HOSTS.flatMap(({ name, command, reach }) =>
  reach.route === 'queue' ? { host: name, command, queue: reach.queue } : [],
);

export function queuedSessions(mio: Mio): string[] {
  return QUEUED.flatMap(({ host }) => openSessions(mio, { host })).map(({ session_id }) => session_id);
}

/** Resolves to why the wake could not be queued, if it could not. The command outlives this process from `onStarted` on. */
export async function queueWake(mio: Mio, wake: WakeRow, onStarted: () => void): Promise<Message | undefined> {
  const { env, platform, home } = mio.machine;
  const route = QUEUED.find(({ host }) => host === wake.host);
  if (!route) return say('{host} has no command that takes a wake.', { host: wake.host });
  const { host, command, queue } = route;
  try {
    const found = findExecutable(mio, host);
    if (!found)
      return say('The "{command}" command was not found. Run "mio install {host}" in a terminal where it works.', {
        command,
        host,
      });
    const run = (await queue.load())({
      sessionId: wake.session_id,
      text: wake.text,
      homes: findHomes(mio, host),
      platform,
    });
    const child = spawn(found.executable, run.args, {
      cwd: home,
      env: { ...envToRun(found, env), ...run.env },
      stdio: ['ignore', 'ignore', 'pipe'],
      windowsHide: true,
    });
    child.once('spawn', onStarted);
    endTreeOn(AbortSignal.timeout(TIMEOUT_MS), child);
    let complaint = '';
    child.stderr?.setEncoding('utf8').on('data', (chunk: string) => {
      complaint = (complaint + chunk).slice(-4000);
    });
    const [code] = await once(child, 'close');
    return code === 0
      ? undefined
      : say('"{name}" failed: {complaint}', {
          name: queue.name,
          complaint: clip(oneLine(redact(complaint)), 300) || say('code {code}', { code }),
        });
  } catch (error) {
    return say('"{name}" could not be run: {reason}', { name: queue.name, reason: reasonOf(error) });
  }
}
