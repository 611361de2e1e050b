import type { RecordReader } from '../../agents/adapter/transcripts.ts';
import type { TurnRecorder } from '../../agents/turns/recorder.ts';

const MAX_READINGS = 16;

export interface Reading {
  turns: TurnRecorder;
  /** For a file. */
  take?: RecordReader;
}

/** Readings kept as they stopped, which saves reading a long turn again each time that it grows. */
export class LiveReadings {
  readonly #kept = new Map<string, { reading: Reading; cursor: string | null }>();

  /** Nothing if the stored cursor is another: someone else has read on, or what was read was not stored. */
  take(name: string, cursor: string | null | undefined): Reading | undefined {
    const kept = this.#kept.get(name);
    this.#kept.delete(name);
    return kept?.cursor === cursor ? kept?.reading : undefined;
  }

  keep(name: string, cursor: string | null, reading: Reading): void {
    this.#kept.set(name, { reading, cursor });
    for (const oldest of this.#kept.keys()) if (this.#kept.size > MAX_READINGS) this.#kept.delete(oldest);
  }

  /** Whether letting go would mean reading much again. */
  get holdsLongTurn(): boolean {
    return [...this.#kept.values()].some(({ reading: { turns } }) => turns.open?.isLong && !turns.open.hasEnded);
  }
}
