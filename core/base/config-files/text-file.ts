import { isUtf8 } from 'node:buffer';
import {
  accessSync,
  constants,
  existsSync,
  lstatSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  statSync,
  writeFileSync as writeInPlace,
} from 'node:fs';
import { dirname, resolve } from 'node:path';
import { writeFileSync } from 'atomically';
import { codeOf, MioError, messageOf } from '../../contract/errors.ts';

/** Claude Code's own file can reach tens of megabytes. */
const MAX_BYTES = 128 * 2 ** 20;
const BOM = Buffer.from('\ufeff');

/** A file's text, with what it takes to write the same bytes back. */
export interface TextFile {
  text: string;
  hasBom: boolean;
  /** Latin-1 stands in for any older code page, since it maps every byte to a character and back. */
  encoding: 'utf8' | 'latin1';
}

export const NEW_FILE: TextFile = { text: '', hasBom: false, encoding: 'utf8' };

/** Undefined when there is no such file. */
export function readTextFile(path: string): TextFile | undefined {
  const refusal = (problem: string) => new MioError('config_invalid', `${path} ${problem}`);
  let bytes: Buffer;
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw refusal('is not a file. Move it away and try again.');
    if (stats.size > MAX_BYTES) throw new MioError('limit_exceeded', `${path} is over 128 MB, too large to edit.`);
    bytes = readFileSync(path);
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
    throw error instanceof MioError ? error : new MioError('io', `${path} cannot be read (${messageOf(error)}).`);
  }
  if (bytes.includes(0)) throw refusal('is UTF-16 or binary. Mio left it as it is: save it as UTF-8 and try again.');
  const hasBom = bytes.subarray(0, BOM.length).equals(BOM);
  const encoding = isUtf8(bytes) ? 'utf8' : 'latin1';
  return { text: bytes.toString(encoding, hasBom ? BOM.length : 0), hasBom, encoding };
}

function encode({ text, hasBom, encoding }: TextFile): Buffer {
  const bytes = Buffer.from(text, encoding);
  return hasBom ? Buffer.concat([BOM, bytes]) : bytes;
}

export const isLink = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;

/** Where a write to `path` lands, also through a link whose target does not exist yet. */
function targetOf(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  return isLink(path) ? targetOf(resolve(realpathSync(dirname(path)), readlinkSync(path))) : path;
}

/** An atomic write replaces a file, and would so override the read-only mode that its owner chose. */
export function checkWritable(path: string): void {
  const target = targetOf(path);
  let folder = dirname(target);
  while (!existsSync(folder)) folder = dirname(folder);
  try {
    accessSync(folder, constants.W_OK);
    if (existsSync(target)) accessSync(target, constants.W_OK);
  } catch (error) {
    throw new MioError('io', `${path} cannot be written (${codeOf(error)}). Make it writable and try again.`);
  }
}

/**
 * Links, owner and mode stay as they are; a new file is private, since hosts put keys in theirs. Atomic, except for a
 * file that cannot be replaced: one with a second hard link, or one mounted by itself into a container.
 */
export function writeTextFile(path: string, file: TextFile): void {
  const target = targetOf(path);
  const stats = statSync(target, { throwIfNoEntry: false });
  const bytes = encode(file);
  try {
    if (stats && stats.nlink > 1) writeInPlace(target, bytes);
    else writeFileSync(target, bytes, stats ? {} : { mode: 0o600 });
  } catch (error) {
    if (codeOf(error) !== 'EBUSY') throw error;
    writeInPlace(target, bytes);
  }
}
