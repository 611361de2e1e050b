// A pseudo-terminal that programs cannot tell for one, since the end that they write to refuses every ioctl.
// Landlock attaches that refusal to the open file, so the job itself is not confined in any way.
import { once } from 'node:events';
import { closeSync, constants, openSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import { type Machine, programPath } from '../../../base/system/machine.ts';
import { type Libc, libc } from './libc.ts';

const LANDLOCK_CREATE_RULESET = 444;
const LANDLOCK_ACCESS_FS_IOCTL_DEV = 1n << 15n;
const TERMIOS_BYTES = 64;
const TCSANOW = 0;
const TIOCSWINSZ = 0x5414;

/** A command that is redirected to /dev/stderr opens the terminal anew, unmasked, and its pager would quit after one screen. */
const ROWS = 32_767;

/** The thread stays for the rest of a stack, and then gives its memory back. */
const LINGER_MS = 5000;
const PREPARING_MS = 2000;

export interface Ends {
  reader: number;
  writer: number;
}

let opener: Worker | undefined;
let lingering: NodeJS.Timeout | undefined;
let queue: Promise<unknown> = Promise.resolve();

function startOpener(machine: Machine, calls: Libc): Worker | undefined {
  const forbidden = Buffer.from(BigUint64Array.of(LANDLOCK_ACCESS_FS_IOCTL_DEV).buffer);
  const ruleset = calls.syscall(LANDLOCK_CREATE_RULESET, forbidden, forbidden.length, 0);
  if (ruleset < 0) return undefined;
  const prepared = new Int32Array(new SharedArrayBuffer(4));
  const workerData = { programs: machine.programs, ruleset, prepared };
  const worker = new Worker(programPath(machine, 'masked-pty.worker'), { workerData, trackUnmanagedFds: false });
  worker.once('exit', () => closeSync(ruleset)).once('error', () => worker === opener && dismissOpener());
  // koffi aborts the whole process if a thread is ended while it loads.
  const untilPrepared = () => Atomics.wait(prepared, 0, 0, PREPARING_MS);
  process.once('exit', untilPrepared);
  worker.once('exit', () => process.off('exit', untilPrepared));
  worker.unref();
  return worker;
}

function dismissOpener(): void {
  void opener?.terminate();
  opener = undefined;
}

function dismissLater(): void {
  clearTimeout(lingering);
  lingering = setTimeout(() => {
    queue = queue.then(dismissOpener);
  }, LINGER_MS).unref();
}

/** The thread takes some tens of milliseconds to start, which can pass while a job is being prepared. */
export function warmUpMasking(machine: Machine): void {
  const calls = libc(machine.programs);
  if (calls) opener ??= startOpener(machine, calls);
  dismissLater();
}

async function openWithoutIoctls(machine: Machine, path: string): Promise<number> {
  warmUpMasking(machine);
  if (!opener) throw new Error('This kernel cannot forbid ioctls.');
  opener.postMessage(path);
  const [descriptor] = await once(opener, 'message');
  return descriptor;
}

/** Bytes pass as they are, with no carriage returns added. */
function setUp(calls: Libc, master: number): void {
  const settings = Buffer.alloc(TERMIOS_BYTES);
  calls.tcgetattr(master, settings);
  calls.cfmakeraw(settings);
  calls.ioctl(master, TIOCSWINSZ, Buffer.from(Uint16Array.of(ROWS, 0, 0, 0).buffer));
  if (calls.tcsetattr(master, TCSANOW, settings) !== 0) throw new Error('The terminal cannot be set up.');
}

/** Undefined before Linux 6.10, without Landlock, and where no pseudo-terminal is to be had. */
export async function openMaskedPty(machine: Machine): Promise<Ends | undefined> {
  const calls = libc(machine.programs);
  if (!calls) return undefined;
  let reader: number | undefined;
  try {
    reader = openSync('/dev/ptmx', constants.O_RDWR | constants.O_NOCTTY);
    setUp(calls, reader);
    calls.unlockpt(reader);
    const path = calls.ptsname(reader);
    const writer = queue.then(() => openWithoutIoctls(machine, path));
    queue = writer.catch(() => {});
    return { reader, writer: await writer };
  } catch {
    if (reader !== undefined) closeSync(reader);
    return undefined;
  }
}
