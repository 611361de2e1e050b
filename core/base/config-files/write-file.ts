// Writes to files that are not Mio's. Whether the disk fills or the process is killed, such a file stays whole.

import { randomUUID } from 'node:crypto';
import {
  accessSync,
  appendFileSync,
  constants,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { writeFileSync as writeAtomically } from 'atomically';
import { codeOf, MioError, reasonOf } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';
import { privateFolder } from '../system/home.ts';
import type { Machine } from '../system/machine.ts';
import { targetOf } from './links.ts';

/** An atomic write replaces a file, and would so override the read-only mode that its owner chose. */
export function checkWritable(path: string): void {
  const target = targetOf(path);
  let folder = dirname(target);
  while (!existsSync(folder)) folder = dirname(folder);
  try {
    accessSync(folder, constants.W_OK);
    if (existsSync(target)) accessSync(target, constants.W_OK);
  } catch (error) {
    throw new MioError(
      'io',
      say('{path} cannot be written ({code}). Make it writable and try again.', { path, code: codeOf(error) }),
    );
  }
}

/** Writes a draft whose path begins with `prefix`, and renames it. Without a `mode`, an existing file keeps its own. */
export function replaceFile(path: string, data: Buffer | string, prefix: string, mode?: number): void {
  const draft = prefix + randomUUID().slice(0, 8);
  try {
    // The library takes a short write for a whole one, and would put half a file in place on a full disk.
    const fill = () => writeFileSync(draft, data);
    writeAtomically(path, undefined, { tmpCreate: () => draft, tmpCreated: fill, ...(mode && { mode }) });
  } finally {
    rmSync(draft, { force: true });
  }
}

/** A draft in Mio's own folder leaves nothing among the user's files, but can be renamed only within its disk. */
const ownDrafts = ({ mioHome }: Machine) => join(mioHome, 'drafts', 'draft-');
const draftsBeside = (target: string) => join(dirname(target), `.${basename(target)}.mio-`);

/** Deletes what a killed write to `path` left. Like `writeFile`, it needs the store's write lock. */
export function removeDrafts(machine: Machine, path: string): void {
  for (const prefix of [ownDrafts(machine), draftsBeside(targetOf(path))]) {
    const folder = dirname(prefix);
    const isDraft = (name: string) => name.slice(0, -8) === basename(prefix) && /[0-9a-f]{8}$/.test(name);
    const isFolder = existsSync(folder) && statSync(folder).isDirectory();
    for (const name of isFolder ? readdirSync(folder).filter(isDraft) : []) rmSync(join(folder, name), { force: true });
  }
}

/** The room is claimed first, and with line breaks, which change nothing in any of the formats that Mio edits. */
function overwrite(path: string, bytes: Buffer): void {
  const before = readFileSync(path);
  const padded = (content: Buffer, length: number) =>
    Buffer.concat([content, Buffer.alloc(Math.max(length - content.length, 0), '\n')]);
  try {
    appendFileSync(path, padded(before, bytes.length).subarray(before.length), { flush: true });
    writeFileSync(path, padded(bytes, before.length), { flag: 'r+', flush: true });
  } catch (error) {
    truncateSync(path, before.length);
    if (!readFileSync(path).equals(before)) writeFileSync(path, before, { flag: 'r+' });
    throw error;
  }
  truncateSync(path, bytes.length);
}

/** Returns whether it could. If not for lying on another disk, the cause shows again at the next attempt. */
function replaceFromOwnFolder(machine: Machine, target: string, bytes: Buffer, mode: number | undefined): boolean {
  // There a moved file would keep the access rights of Mio's folder.
  if (machine.platform === 'win32') return false;
  try {
    privateFolder(machine, 'drafts');
    replaceFile(target, bytes, ownDrafts(machine), mode);
    return true;
  } catch {
    return false;
  }
}

function writeTarget(machine: Machine, target: string, bytes: Buffer, newMode: number | undefined): void {
  const stats = statSync(target, { throwIfNoEntry: false });
  const mode = stats ? undefined : newMode;
  try {
    if (stats && stats.nlink > 1) overwrite(target, bytes);
    else if (!replaceFromOwnFolder(machine, target, bytes, mode))
      replaceFile(target, bytes, draftsBeside(target), mode);
  } catch (error) {
    // A file that is mounted by itself into a container.
    if (codeOf(error) !== 'EBUSY') throw error;
    overwrite(target, bytes);
  }
}

/** Links, owner and mode stay as they are. Call it inside a write to the store, which keeps other Mios away. */
export function writeFile(machine: Machine, path: string, bytes: Buffer, newMode?: number): void {
  try {
    removeDrafts(machine, path);
    writeTarget(machine, targetOf(path), bytes, newMode);
  } catch (cause) {
    const isFull = codeOf(cause) === 'ENOSPC' || codeOf(cause) === 'EDQUOT';
    const problem = isFull ? say('its disk is full') : reasonOf(cause);
    throw new MioError(
      isFull ? 'disk_full' : 'io',
      say('{path} cannot be written: {problem}. It is as it was.', { path, problem }),
      {
        cause,
      },
    );
  }
}
