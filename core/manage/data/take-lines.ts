// The lines of an export or of a synced file go in batch by batch, and each stage sees a whole batch before the next does.
// That takes half the time of going line by line, as each stage stays in the processor's cache.
import type { Mio } from '../../base/store/mio.ts';
import { type Line, parseLine } from '../../base/system/json-lines.ts';
import { codeOf } from '../../contract/errors.ts';
import { RECORD_TOPICS } from './erase.ts';
import { giveWay, inSlices, type Steps } from './give-way.ts';

const BATCH_BYTES = 256 * 1024;
const LINES_PER_STEP = 8;

export interface LineTaker<Read> {
  /** Checks a line that is not blank. It and `prepare` run outside the write lock. */
  read(line: Record<string, unknown>): Read;
  prepare?(read: Read): void;
  take(read: Read): void;
  /** The lines of one group wait for the file's end, and go in together. */
  groupOf?(read: Read): string | undefined;
  /** Runs `takeSome` inside a transaction, which may be the last if the process is killed. */
  step?(takeSome: () => void): void;
}

interface Onlooker {
  /** A bad line costs only itself. */
  refused(lineNumber: number, error: unknown): void;
  /** It may throw to stop the work. */
  afterBatch(): void;
}

type Reading<Read> = { number: number; read: Read } | { number: number; error: unknown };

export function isFaultOfLine(error: unknown): boolean {
  return error instanceof SyntaxError || /^(invalid_input|limit_exceeded|SQLITE_CONSTRAINT)/.test(codeOf(error) ?? '');
}

function* batchesOf(lines: Iterable<Line>): Generator<Line[]> {
  let batch: Line[] = [];
  let bytes = 0;
  for (const line of lines) {
    batch.push(line);
    bytes += line.bytes.length + 1;
    if (bytes < BATCH_BYTES) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

function readLine<Read>(taker: LineTaker<Read>, { number, bytes }: Line): Reading<Read>[] {
  try {
    const line = parseLine(bytes);
    return line ? [{ number, read: taker.read(line) }] : [];
  } catch (error) {
    return [{ number, error }];
  }
}

function takeEach<Read>(taker: LineTaker<Read>, readings: Reading<Read>[], onlooker: Onlooker): void {
  for (const reading of readings) {
    try {
      if ('error' in reading) throw reading.error;
      taker.take(reading.read);
    } catch (error) {
      if (!isFaultOfLine(error)) throw error;
      onlooker.refused(reading.number, error);
    }
  }
}

function* taking<Read>(taker: LineTaker<Read>, steps: Iterable<Reading<Read>[]>, onlooker: Onlooker): Steps {
  for (const readings of steps) {
    const takeSome = () => takeEach(taker, readings, onlooker);
    yield taker.step ? taker.step(takeSome) : takeSome();
  }
}

function* inSteps<Item>(items: Item[]): Generator<Item[]> {
  for (let at = 0; at < items.length; at += LINES_PER_STEP) yield items.slice(at, at + LINES_PER_STEP);
}

export async function takeLines<Read>(
  mio: Mio,
  lines: Iterable<Line>,
  taker: LineTaker<Read>,
  onlooker: Onlooker,
): Promise<void> {
  const groupOf = (reading: Reading<Read>) => ('read' in reading ? taker.groupOf?.(reading.read) : undefined);
  const waiting: Reading<Read>[] = [];
  for (const batch of batchesOf(lines)) {
    const due: Reading<Read>[] = [];
    for (const reading of batch.flatMap((line) => readLine(taker, line))) {
      if ('read' in reading) taker.prepare?.(reading.read);
      (groupOf(reading) === undefined ? due : waiting).push(reading);
    }
    await inSlices(mio, RECORD_TOPICS, taking(taker, inSteps(due), onlooker));
    await giveWay(mio.store);
    onlooker.afterBatch();
  }
  if (waiting.length > 0)
    await inSlices(mio, RECORD_TOPICS, taking(taker, Map.groupBy(waiting, groupOf).values(), onlooker));
}
