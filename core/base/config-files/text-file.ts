import { readFileSync, statSync } from 'node:fs';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { codeOf, MioError, reasonOf } from '../../contract/errors.ts';
import type { Message } from '../../contract/message.ts';
import { say } from '../../contract/message.ts';
import { decodeText } from '../system/decode.ts';

/** Claude Code's own file can reach tens of megabytes. */
const MAX_BYTES = 128 * 2 ** 20;

/** A file's text, with what it takes to write the same bytes back. */
export interface TextFile {
  text: string;
  /** What its byte order mark names, if it has one. */
  mark: ReturnType<typeof getBOMEncoding>;
  /** Set when `text` is not decoded: each of its characters is one byte. */
  isRaw?: true;
}

export const NEW_FILE: TextFile = { text: '', mark: null };

const refusal = (path: string, problem: Message) =>
  new MioError('config_invalid', say('{path} {problem}', { path, problem }));
const isWide = ({ mark }: Pick<TextFile, 'mark'>) => mark !== null && mark !== 'utf-8';
const WIDE = say('is UTF-16 or binary, which hosts do not read. Mio left it as it is: save it as UTF-8 and try again.');

function readBytes(path: string): Buffer | undefined {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw refusal(path, say('is not a file. Move it away and try again.'));
    if (stats.size > MAX_BYTES)
      throw new MioError('limit_exceeded', say('{path} is over 128 MB, too large to edit.', { path }));
    return readFileSync(path);
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
    throw error instanceof MioError
      ? error
      : new MioError('io', say('{path} cannot be read ({reason}).', { path, reason: reasonOf(error) }));
  }
}

function decoded(bytes: Buffer, path: string): TextFile {
  try {
    return { text: decodeText(bytes, path), mark: getBOMEncoding(bytes) };
  } catch (error) {
    throw new MioError('config_invalid', reasonOf(error));
  }
}

/** A host's settings or plugin. Undefined when there is no such file. */
export function readTextFile(path: string): TextFile | undefined {
  const bytes = readBytes(path);
  const file = bytes && decoded(bytes, path);
  if (file && isWide(file)) throw refusal(path, WIDE);
  return file;
}

/**
 * A file of the user's rules, in which Mio looks only for the ASCII markers of its own block. So the bytes around
 * them are not decoded, and nothing in them can keep a block from being taken out.
 */
export function readRulesFile(path: string): TextFile | undefined {
  const bytes = readBytes(path);
  if (!bytes) return undefined;
  const mark = getBOMEncoding(bytes);
  return isWide({ mark }) ? decoded(bytes, path) : { text: bytes.toString('latin1', mark ? 3 : 0), mark, isRaw: true };
}

/** Refuses a rules file in which a block would be of no use. */
export function checkTakesBlock(path: string, file: TextFile): void {
  if (isWide(file) || file.text.includes('\0')) throw refusal(path, WIDE);
}

/** `text` as it must be spliced into the text of `file`. */
export const spliceable = (text: string, file: TextFile): string =>
  file.isRaw ? Buffer.from(text).toString('latin1') : text;

/** The opposite, for showing it. */
export const readable = (text: string, file: TextFile): string =>
  file.isRaw ? Buffer.from(text, 'latin1').toString() : text;

export function bytesOf(file: TextFile): Buffer {
  const text = (file.mark ? spliceable('\ufeff', file) : '') + file.text;
  const bytes = Buffer.from(text, file.isRaw ? 'latin1' : isWide(file) ? 'utf16le' : 'utf8');
  return file.mark === 'utf-16be' ? bytes.swap16() : bytes;
}
