import { AheadThread } from '../../base/system/ahead-thread.ts';
import type { Machine } from '../../base/system/machine.ts';
import type { Failure } from '../../contract/errors.ts';
import type { Checkpoint } from './cursors.ts';
import type { Source } from './places.ts';
import type { FileRead } from './read-file.ts';

/** Enough messages to outlast a transaction. */
const MAX_AHEAD = 128;

export type PlannedRead = Pick<FileRead, 'source' | 'bookmark' | 'fromStart'>;

export interface ReadAheadTask extends Pick<FileRead, 'rules' | 'now'> {
  reads: PlannedRead[];
}

/** One with no `point` is the last for its file. */
export interface ReadAheadMessage {
  index: number;
  point?: Checkpoint;
  error?: Pick<Failure, 'message'> & { code: string | undefined };
}

/** Parses a long list of files on another core while this one stores their turns. */
export class ReadAhead {
  readonly #thread: AheadThread<ReadAheadTask, ReadAheadMessage>;
  readonly #indexes: Map<Source, number>;

  constructor(machine: Machine, task: ReadAheadTask) {
    this.#indexes = new Map(task.reads.map(({ source }, index) => [source, index]));
    this.#thread = new AheadThread(machine, 'read-ahead.worker', task, MAX_AHEAD);
  }

  /** Ask in the order of `reads`. Files may be left out, or left unfinished. */
  async *checkpoints(source: Source): AsyncGenerator<Checkpoint> {
    for (;;) {
      const { index, point, error } = await this.#thread.next();
      if (index !== this.#indexes.get(source)) continue;
      if (error) throw Object.assign(new Error(), error);
      if (!point) return;
      yield { ...point, source };
    }
  }

  close(): Promise<void> {
    return this.#thread.close();
  }
}
