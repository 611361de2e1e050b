// The pipes of a plain job on POSIX. They are FIFOs, since Node's own pipes are sockets, which /dev/stderr cannot open.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, constants, openSync, rmSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { Machine } from '../../../base/system/machine.ts';
import { codeOf, MioError } from '../../../contract/errors.ts';
import type { JobFiles } from '../files.ts';

const TYPING_MS = 2000;

/** Linux's F_SETPIPE_SZ, which Node cannot call. Half of what one pipe may take, since a user's pipes share 64 MB. */
const WIDEN = `fcntl STDIN, 1031, ${512 * 1024}`;

export interface Pipes {
  /** Open for writing too, so that it never ends. */
  input?: number;
  output?: { reader: number; writer: number; lifeline: number };
}

/** False on a file system that has no FIFOs. */
function makeFifos({ env }: Machine, paths: string[]): Promise<boolean> {
  for (const path of paths) rmSync(path, { force: true });
  return promisify(execFile)('mkfifo', ['-m', '600', ...paths], { env: { PATH: `/usr/bin:/bin:${env.PATH}` } }).then(
    () => true,
    () => false,
  );
}

function openBothEnds(path: string): { reader: number; writer: number } {
  // Either end alone would wait for the other.
  const both = openSync(path, 'r+');
  try {
    return { reader: openSync(path, 'r'), writer: openSync(path, constants.O_WRONLY) };
  } finally {
    closeSync(both);
    rmSync(path);
  }
}

/** Node drops what a full pipe refused when it exits in a hurry. Without Perl the pipe keeps its 64 KB. */
async function widen(pipe: number): Promise<void> {
  const perl = spawn('/usr/bin/perl', ['-e', WIDEN], { env: {}, stdio: [pipe, 'ignore', 'ignore'] });
  await once(perl, 'exit').catch(() => {});
}

/**
 * On Linux, opening /dev/stderr opens the job's output anew, which would truncate a file, so the output is a pipe.
 * Other systems only duplicate the descriptor.
 */
export async function openPipes(machine: Machine, files: JobFiles, takesInput: boolean): Promise<Pipes> {
  const output = machine.platform === 'linux' ? join(files.folder, 'output') : undefined;
  const paths = [...(takesInput ? [files.input] : []), ...(output ? [output, files.lifeline] : [])];
  if (paths.length === 0 || !(await makeFifos(machine, paths))) return {};
  const ends = output ? openBothEnds(output) : undefined;
  if (ends) await widen(ends.reader);
  return {
    ...(takesInput && { input: openSync(files.input, 'r+') }),
    ...(ends && { output: { ...ends, lifeline: openSync(files.lifeline, 'r+') } }),
  };
}

/** For a root that has no other pipes. */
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
          throw new MioError('conflict', `The job is not reading its input. It took ${done} of ${bytes.length} bytes.`);
        await sleep(20);
      }
    }
  } finally {
    closeSync(input);
  }
}
