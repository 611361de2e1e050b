// A remote on this machine's own disks, which Mio can create and look after.
import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expandTilde } from '../../base/system/machine.ts';
import { MioError } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';
import type { RunGit } from './git.ts';

export const BRANCH = 'mio-sync';
export const REF = `refs/heads/${BRANCH}`;

/** Git holds a branch's lock for milliseconds. */
const STALE_LOCK_MS = 10_000;

export const isFolder = (remote: string): boolean => isAbsolute(remote);

/** An address as it was typed, or a folder's whole path. To git, a colon before any slash makes an address. */
export function remoteOf(typed: string, cwd: string, home: string): string {
  if (typed.startsWith('-') || /\p{Cc}/u.test(typed))
    throw new MioError('invalid_input', say('That is neither a git address nor a folder.'));
  if (typed.startsWith('file:///')) return fileURLToPath(typed);
  return !isAbsolute(typed) && /^[^/\\]+:/.test(typed) ? typed : resolve(cwd, expandTilde(typed, home));
}

export async function prepareFolder(git: RunGit, folder: string): Promise<void> {
  if (existsSync(join(folder, 'HEAD'))) return;
  const isInUse = (name: string) => !/^(\.DS_Store|lost\+found|desktop\.ini)$/.test(name);
  if (existsSync(folder) && (!statSync(folder).isDirectory() || readdirSync(folder).some(isInUse)))
    throw new MioError(
      'conflict',
      say('{folder} holds other things. Name a new or empty folder, or a bare repository.', { folder }),
    );
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  await git(folder, ['init', '--bare', '--quiet', '--template=', `--initial-branch=${BRANCH}`]);
}

/** A push that was killed can leave it, and no other would ever pass. */
export function removeStaleLock(folder: string): void {
  for (const lock of [`${REF}.lock`, 'HEAD.lock'].map((name) => join(folder, name))) {
    const found = statSync(lock, { throwIfNoEntry: false });
    if (found && Date.now() - found.mtimeMs > STALE_LOCK_MS) rmSync(lock, { force: true });
  }
}

/** Deletes the objects that no branch leads to. What a push under way has written since the start is spared. */
export async function dropUnreachable(git: RunGit, repository: string): Promise<void> {
  const began = Math.floor(Date.now() / 1000);
  await git(repository, ['reflog', 'expire', '--expire=now', '--all']);
  await git(repository, ['repack', '-a', '-d', '-q', '--window=0']);
  await git(repository, ['prune', `--expire=@${began} +0000`]);
}

/** In a repository that holds anything else, what is unreachable is not Mio's to delete. */
export async function sweepFolder(git: RunGit, folder: string): Promise<void> {
  const refs = await git(folder, ['for-each-ref', '--format=%(refname)']);
  if (refs.toString().trim() === REF) await dropUnreachable(git, folder);
}
