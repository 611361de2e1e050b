// The lines of an export or of a synced file are read batch by batch, and each stage sees a whole batch before the next
// does. That takes half the time of going line by line, as each stage stays in the processor's cache.
import { type Line, parseLine } from '../../base/system/json-lines.ts';
import { codeOf, reasonOf } from '../../contract/errors.ts';
import type { Message } from '../../contract/message.ts';

const BATCH_BYTES = 256 * 1024;

export type Reading<Read> = { number: number; read: Read } | { number: number; fault: Message };

/** Checks a line that is not blank. */
type LineReader<Read> = (line: Record<string, unknown>) => Read;

export function isFaultOfLine(error: unknown): boolean {
  return error instanceof SyntaxError || /^(invalid_input|limit_exceeded|SQLITE_CONSTRAINT)/.test(codeOf(error) ?? '');
}

function readLine<Read>(read: LineReader<Read>, { number, bytes }: Line): Reading<Read>[] {
  try {
    const line = parseLine(bytes);
    return line ? [{ number, read: read(line) }] : [];
  } catch (error) {
    if (!isFaultOfLine(error)) throw error;
    return [{ number, fault: reasonOf(error) }];
  }
}

export function* readInBatches<Read>(lines: Iterable<Line>, read: LineReader<Read>): Generator<Reading<Read>[]> {
  const batch: Line[] = [];
  const readBatch = () => batch.splice(0).flatMap((line) => readLine(read, line));
  let bytes = 0;
  for (const line of lines) {
    batch.push(line);
    bytes += line.bytes.length + 1;
    if (bytes < BATCH_BYTES) continue;
    yield readBatch();
    bytes = 0;
  }
  if (batch.length > 0) yield readBatch();
}
