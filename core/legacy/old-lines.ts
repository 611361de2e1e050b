import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';

export type OldRecord = Record<string, unknown>;

export function isRecord(value: unknown): value is OldRecord {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Windows PowerShell saves UTF-16. */
function asUtf8(bytes: Buffer): Buffer {
  const mark = bytes.toString('hex', 0, 2);
  const encoding = /^(fffe|7b00)/.test(mark) ? 'utf-16le' : /^(feff|007b)/.test(mark) ? 'utf-16be' : undefined;
  return encoding ? Buffer.from(new TextDecoder(encoding).decode(bytes)) : bytes;
}

/** A file's lines, undecoded, so that one damaged line costs only itself. */
export function* readLines(path: string): Generator<{ number: number; bytes: Buffer }> {
  const file = asUtf8(readFileSync(path));
  const separator = file.includes('\n') ? '\n' : '\r';
  for (let start = 0, number = 1; start < file.length; number++) {
    const found = file.indexOf(separator, start);
    const end = found < 0 ? file.length : found;
    yield { number, bytes: file.subarray(start, end) };
    start = end + 1;
  }
}

/** Undefined for a blank line. Errors never quote the line, which may hold a secret. */
export function parseLine(bytes: Buffer): OldRecord | undefined {
  if (!isUtf8(bytes)) throw new Error('The line is not UTF-8. Save the file as UTF-8 and import again.');
  // Trimming also drops a byte order mark. A crash can leave a run of zero bytes before the next record.
  const text = bytes.toString().replace(/^\0+/, '').trim();
  if (!text) return undefined;
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    throw new Error('The line is not valid JSON. Each line must hold one whole record.');
  }
  if (!isRecord(value)) throw new Error('The line is not a JSON object.');
  return value;
}
