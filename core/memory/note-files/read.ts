import { readFileSync, statSync } from 'node:fs';
import { decodeText } from '../../base/system/decode.ts';
import { MioError } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';

const MAX_BYTES = 1024 * 1024;

export function readNoteFile(path: string): { text: string; modifiedAt: number } {
  const file = statSync(path);
  if (!file.isFile()) throw new MioError('invalid_input', say('{path} is not a plain file.', { path }));
  if (file.size > MAX_BYTES)
    throw new MioError('limit_exceeded', say('{path} is over 1 MB, too much for a file of notes.', { path }));
  return { text: decodeText(readFileSync(path), path).replace(/\r\n?/g, '\n'), modifiedAt: Math.floor(file.mtimeMs) };
}
