// `mio hook HOST`. Whatever goes wrong, it exits 0 and the host carries on.

import { BARE_RUN_VARIABLE } from '../../agents/adapter/bare-run.ts';
import type { HookProtocol } from '../../agents/hooks/protocol.ts';
import { HOSTS } from '../../agents/hosts/registry.ts';
import { readSettings } from '../../base/settings/settings.ts';
import type { Mio } from '../../base/store/mio.ts';
import { hasLongLog } from '../../base/store/open.ts';
import { currentMachine } from '../../base/system/machine.ts';
import { HOST_NAMES, type HostName, toHostName } from '../../contract/host-names.ts';
import { endTelling, newTelling } from '../../supervision/events/telling.ts';
import { sessionOfWaiter } from '../../supervision/sessions/sessions.ts';
import { answerHook, deadlineAfter, openForHooks, readPayload, timeLimitMs } from './call.ts';
import { closesInput, noteInput } from './closed-input.ts';
import { streamWakes, waitAsHook } from './waiter.ts';

/** Claude Code starts a turn when a background hook exits with this code. */
const EXIT_WAKE = 2;

const machine = currentMachine(__dirname);
const limitMs = timeLimitMs(machine.env);
const deadline = deadlineAfter(limitMs);

/** Only when it is needed, since making the stream takes time. */
const output = () => process.stdout.on('error', () => process.exit(0));

const write = (stream: NodeJS.WriteStream, text: string) =>
  new Promise<boolean>((done) => stream.write(text, (error) => done(!error)));

const words = process.argv.slice(3);

/** The waiter that the launcher has started this one in place of. It has used up the input. */
const replacedPid = words.find((word) => word.startsWith('--replaces='))?.split('=')[1];

async function sessionToWaitFor({ store }: Mio, protocol: HookProtocol): Promise<string | undefined> {
  if (replacedPid) return sessionOfWaiter(store, Number(replacedPid));
  const call = protocol.read(await readPayload(process.stdin, limitMs), machine.env);
  return call?.subagent ? undefined : call?.sessionId;
}

async function waitForWakes(mio: Mio, host: HostName, protocol: HookProtocol): Promise<number> {
  if (protocol.events.length === 0) {
    // A plugin names its sessions again only to a waiter that it has started itself.
    if (replacedPid) return 1;
    if (!readSettings(mio.store).paused) await streamWakes(mio, host, output());
    return 0;
  }
  const parent = process.ppid;
  const sessionId = await sessionToWaitFor(mio, protocol);
  if (!sessionId || !protocol.waiting) return 0;
  const wake = await waitAsHook(mio, host, protocol.waiting, sessionId);
  if (!wake) return 0;
  const isWritten = await write(process.stderr, wake.text);
  // It is the exit that wakes the host, and only the parent can pass that on.
  process.once('exit', () => wake.end(isWritten && process.ppid === parent));
  return EXIT_WAKE;
}

/** Its end may be read a little after the call. */
async function lookAtInput(host: HostName): Promise<void> {
  await new Promise((done) => setTimeout(setImmediate, 0, done));
  if (process.stdin.readableEnded) noteInput(machine, host, true);
}

async function main(mio: Mio, host: HostName, waits: boolean): Promise<number> {
  if (machine.env[BARE_RUN_VARIABLE]) return 0;
  if (waits) return waitForWakes(mio, host, await HOSTS[host].loadHook());
  const payload = await readPayload(process.stdin, limitMs);
  const telling = newTelling();
  const text = await answerHook(mio, { host, payload, deadline, telling });
  endTelling(machine, telling, text !== '' && (await write(output(), text)));
  if (Object.keys(payload).length > 0 && !closesInput(machine, host)) await lookAtInput(host);
  if (hasLongLog(machine)) mio.close();
  return 0;
}

const host = toHostName(words.find((word) => !word.startsWith('-')));
const waits = words.includes('--wait');
if (host) {
  const mio = openForHooks(machine, waits ? undefined : limitMs);
  main(mio, host, waits)
    .catch((error) => mio.log.error(`The ${host} hook failed`, error))
    .then((code) => process.exit(code ?? 0));
} else {
  // Not the usual 2 for wrong usage: to a host that means "block this prompt".
  process.stderr.write(`mio hook: name one of ${HOST_NAMES.join(', ')}.\n`);
}
