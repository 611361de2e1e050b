import { on } from 'node:events';
import { setFlagsFromString } from 'node:v8';
import { Worker } from 'node:worker_threads';
import { type Machine, programPath } from '../../base/system/machine.ts';
import type { Failure } from '../../contract/errors.ts';
import type { Checkpoint } from './cursors.ts';
import type { Source } from './places.ts';
import type { FileRead } from './read-file.ts';

/** Messages that the thread may send before any is taken: enough to outlast a transaction. */
const MAX_AHEAD = 128;
/** Parsed lines die young, so a small nursery costs no time and saves tens of megabytes. */
const NURSERY_MB = 4;

export type PlannedRead = Pick<FileRead, 'source' | 'bookmark' | 'fromStart'>;

export interface ReadAheadData extends Pick<FileRead, 'rules' | 'now'> {
  reads: PlannedRead[];
  /** How many more messages may be sent. */
  credit: Int32Array;
}

/** One with no `point` is the last for its file. */
export interface ReadAheadMessage {
  index: number;
  point?: Checkpoint;
  error?: Pick<Failure, 'message'> & { code: string | undefined };
}

/** Parses a long list of files on another core while this one stores their turns. */
export class ReadAhead {
  readonly #worker: Worker;
  readonly #messages: AsyncIterator<ReadAheadMessage[]>;
  readonly #indexes: Map<Source, number>;
  readonly #credit = new Int32Array(new SharedArrayBuffer(4)).fill(MAX_AHEAD);

  constructor(machine: Machine, data: Omit<ReadAheadData, 'credit'>) {
    // The same for this thread, whose limits can no longer be set.
    setFlagsFromString('--semi-space-growth-factor=1');
    this.#indexes = new Map(data.reads.map(({ source }, index) => [source, index]));
    this.#worker = new Worker(programPath(machine, 'read-ahead.worker'), {
      workerData: { ...data, credit: this.#credit } satisfies ReadAheadData,
      resourceLimits: { maxYoungGenerationSizeMb: NURSERY_MB },
      execArgv: [],
    });
    this.#messages = on(this.#worker, 'message', { close: ['exit'] });
  }

  /** Ask in the order of `reads`. Files may be left out, or left unfinished. */
  async *checkpoints(source: Source): AsyncGenerator<Checkpoint> {
    for (;;) {
      const message = (await this.#messages.next()).value?.[0] as ReadAheadMessage | undefined;
      if (!message) throw new Error('The reading thread ended early');
      Atomics.add(this.#credit, 0, 1);
      Atomics.notify(this.#credit, 0);
      if (message.index !== this.#indexes.get(source)) continue;
      if (message.error) throw Object.assign(new Error(), message.error);
      if (!message.point) return;
      yield { ...message.point, source };
    }
  }

  async close(): Promise<void> {
    await this.#worker.terminate();
  }
}
