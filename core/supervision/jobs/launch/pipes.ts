// What a plain job on POSIX reads from and writes to.
import { execFile } from 'node:child_process';
import { closeSync, constants, openSync, rmSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { Machine } from '../../../base/system/machine.ts';
import { codeOf, MioError } from '../../../contract/errors.ts';
import { say } from '../../../contract/message.ts';
import type { JobFiles } from '../files.ts';
import { libc } from './libc.ts';
import { type Ends, openMaskedPty } from './masked-pty.ts';

const TYPING_MS = 2000;

const F_SETPIPE_SZ = 1031;

/** Half of what one pipe may take, since a user's pipes share 64 MB. */
const PIPE_BYTES = 512 << 10;

export interface Pipes {
  /** Open for writing too, so that it never ends. */
  input?: number;
  output?: Ends & { lifeline: number; isPipe: boolean };
}

/** False on a file system that has no FIFOs. */
async function makeFifos({ env, programs }: Machine, paths: string[]): Promise<boolean> {
  for (const path of paths) rmSync(path, { force: true });
  const calls = libc(programs);
  if (calls) return paths.every((path) => calls.mkfifo(path, 0o600) === 0);
  return promisify(execFile)('mkfifo', ['-m', '600', ...paths], { env: { PATH: `/usr/bin:/bin:${env.PATH}` } }).then(
    () => true,
    () => false,
  );
}

/** `path` is used only for a moment. */
export async function openWidePipe(machine: Machine, path: string): Promise<Ends | undefined> {
  if (!(await makeFifos(machine, [path]))) return undefined;
  // Either end alone would wait for the other.
  const both = openSync(path, 'r+');
  try {
    libc(machine.programs)?.fcntl(both, F_SETPIPE_SZ, PIPE_BYTES);
    return { reader: openSync(path, 'r'), writer: openSync(path, constants.O_WRONLY) };
  } finally {
    closeSync(both);
    rmSync(path);
  }
}

/**
 * On Linux, opening /dev/stderr opens the job's output anew, which truncates a file and fails on a socket. Node drops what a
 * full pipe refused when it exits in a hurry, but waits for a device. Other systems only duplicate the descriptor, and need neither.
 */
async function openOutput(machine: Machine, files: JobFiles): Promise<Pipes['output']> {
  const lifeline = await openLifeline(machine, files);
  if (lifeline === undefined) return undefined;
  const device = await openMaskedPty(machine);
  const ends = device ?? (await openWidePipe(machine, join(files.folder, 'output')));
  if (ends) return { ...ends, lifeline, isPipe: !device };
  closeSync(lifeline);
  throw new Error('No pipe could be made for its output.');
}

export async function openPipes(machine: Machine, files: JobFiles, takesInput: boolean): Promise<Pipes> {
  const output = await openOutput(machine, files);
  const hasInput = takesInput && (await makeFifos(machine, [files.input]));
  return { ...(hasInput && { input: openSync(files.input, 'r+') }), ...(output && { output }) };
}

export async function openLifeline(machine: Machine, { lifeline }: JobFiles): Promise<number | undefined> {
  return machine.platform === 'linux' && (await makeFifos(machine, [lifeline])) ? openSync(lifeline, 'r+') : undefined;
}

export async function writeToInput(files: JobFiles, text: string): Promise<void> {
  const bytes = Buffer.from(text);
  const deadline = performance.now() + TYPING_MS;
  const input = openSync(files.input, constants.O_WRONLY | constants.O_NONBLOCK);
  try {
    for (let done = 0; done < bytes.length; ) {
      try {
        done += writeSync(input, bytes, done);
      } catch (error) {
        if (codeOf(error) !== 'EAGAIN') throw error;
        if (performance.now() > deadline)
          throw new MioError(
            'conflict',
            say('The job is not reading its input. It took {done} of {count} bytes.', { done, count: bytes.length }),
          );
        await sleep(20);
      }
    }
  } finally {
    closeSync(input);
  }
}
