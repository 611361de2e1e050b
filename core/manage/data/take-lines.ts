import type { Mio } from '../../base/store/mio.ts';
import { reasonOf } from '../../contract/errors.ts';
import type { Message } from '../../contract/message.ts';
import { RECORD_TOPICS } from './erase.ts';
import { giveWay, inSlices, type Steps } from './give-way.ts';
import { isFaultOfLine, type Reading } from './read-lines.ts';

const LINES_PER_STEP = 8;

export interface LineTaker<Read> {
  /** Runs outside the write lock. */
  prepare?(read: Read): void;
  take(read: Read): void;
  /** The lines of one group wait for the file's end, and go in together. */
  groupOf?(read: Read): string | undefined;
  /** Runs `takeSome` inside a transaction, which may be the last if the process is killed. */
  step?(takeSome: () => void): void;
}

interface Onlooker {
  /** A bad line costs only itself. */
  refused(lineNumber: number, fault: Message): void;
  /** It may throw to stop the work. */
  afterBatch(): void;
}

function takeEach<Read>(taker: LineTaker<Read>, readings: Reading<Read>[], onlooker: Onlooker): void {
  for (const reading of readings) {
    try {
      if ('fault' in reading) onlooker.refused(reading.number, reading.fault);
      else taker.take(reading.read);
    } catch (error) {
      if (!isFaultOfLine(error)) throw error;
      onlooker.refused(reading.number, reasonOf(error));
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

/** Stores the lines of an export or of a synced file, in short transactions. */
export async function takeLines<Read>(
  mio: Mio,
  batches: Iterable<Reading<Read>[]> | AsyncIterable<Reading<Read>[]>,
  taker: LineTaker<Read>,
  onlooker: Onlooker,
): Promise<void> {
  const take = (steps: Iterable<Reading<Read>[]>) => inSlices(mio, RECORD_TOPICS, taking(taker, steps, onlooker));
  const groupOf = (reading: Reading<Read>) => ('read' in reading ? taker.groupOf?.(reading.read) : undefined);
  const waiting: Reading<Read>[] = [];
  for await (const batch of batches) {
    const due: Reading<Read>[] = [];
    for (const reading of batch) {
      if ('read' in reading) taker.prepare?.(reading.read);
      (groupOf(reading) === undefined ? due : waiting).push(reading);
    }
    await take(inSteps(due));
    await giveWay(mio.store);
    onlooker.afterBatch();
  }
  if (waiting.length > 0) await take(Map.groupBy(waiting, groupOf).values());
}
