// The files that users name. At a command line, `-` is standard input or output.
import { createReadStream, createWriteStream, existsSync, rmSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Call } from '../../base/operations/handlers.ts';
import { scratchPath } from '../../base/store/backups.ts';
import { MioError } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';

/** Only the command line runs an operation in the process whose streams are the caller's. */
export function isStandardStream({ caller }: Call, given: string | undefined): boolean {
  if (given !== '-' && given !== '/dev/stdout' && given !== '/dev/stdin') return false;
  if (caller.door === 'cli') return true;
  throw new MioError(
    'invalid_input',
    say('"{given}" is a standard stream, which only the command line has. Name a file.', { given }),
  );
}

/** No shell has expanded the `~` of a path typed in the window. */
export function located({ caller, mio }: Call, path: string): string {
  const { home } = mio.machine;
  return resolve(
    caller.cwd ?? home,
    path.replace(/^~(?=$|[\\/])/, () => home),
  );
}

export function toWrite(call: Call, given: string): string {
  const path = located(call, given);
  if (!existsSync(dirname(path)))
    throw new MioError('not_found', say('There is no folder {folder}.', { folder: dirname(path) }));
  const found = statSync(path, { throwIfNoEntry: false });
  if (found?.isDirectory()) throw new MioError('invalid_input', say('{path} is a folder. Name a file.', { path }));
  if (found && !found.isFile()) {
    throw new MioError(
      'invalid_input',
      say('{path} is a device or a pipe. Name a file, or "-" for standard output.', { path }),
    );
  }
  return path;
}

async function withScratchFile<Result>(call: Call, work: (path: string) => Promise<Result>): Promise<Result> {
  const path = scratchPath(call.mio.machine, 'piped');
  return work(path).finally(() => rmSync(path, { force: true }));
}

/** Gives `read` all of standard input as a file. */
export function fromStandardInput<Result>(call: Call, read: (path: string) => Promise<Result>): Promise<Result> {
  if (process.stdin.isTTY)
    throw new MioError('invalid_input', say('"-" is standard input. Pipe the file in, or name it.'));
  return withScratchFile(call, async (path) => {
    await pipeline(process.stdin, createWriteStream(path, { mode: 0o600 }));
    return read(path);
  });
}

/** Sends the binary file that `write` makes to standard output. */
export function toStandardOutput<Result>(call: Call, write: (path: string) => Promise<Result>): Promise<Result> {
  if (process.stdout.isTTY)
    throw new MioError('invalid_input', say('"-" is standard output. Redirect it, or name a file.'));
  return withScratchFile(call, async (path) => {
    const result = await write(path);
    await pipeline(createReadStream(path), process.stdout, { end: false });
    return result;
  });
}
