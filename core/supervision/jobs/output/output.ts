import { matchLines } from '../../../base/matching/matcher.ts';
import type { Matches } from '../../../base/matching/scan.ts';
import type { Machine } from '../../../base/system/machine.ts';
import type { EventType } from '../../../contract/events.ts';
import type { JobFiles } from '../files.ts';
import type { JobRow } from '../rows.ts';
import { type Batch, Batcher } from './batch.ts';
import { displayLine } from './display.ts';
import { Intake, type IntakeHooks, type IntakePosition, NOTHING_READ } from './intake.ts';
import { countLines, NEWLINE } from './segments.ts';

/** An unfinished line is examined once it has stood for this long. */
const PROMPT_MS = 250;

/** Saved together with the events it leads to, so that a new runtime neither misses nor repeats one. */
interface Checkpoint {
  position: IntakePosition;
  /** A line that was counted while unfinished is not counted again when it ends. */
  counted: Record<DueBatch['type'], number>;
  match?: Batch | undefined;
  output?: Batch | undefined;
}

/** The same place in the log, at the start of an empty spool. */
export function withNewSpool(checkpoint: string): string {
  const saved: Checkpoint = JSON.parse(checkpoint);
  return JSON.stringify({ ...saved, position: { ...saved.position, offset: 0, fingerprint: 0 } });
}

export interface DueBatch extends Batch {
  type: Extract<EventType, 'match' | 'output'>;
}

interface OutputHooks extends Omit<IntakeHooks, 'examine'> {
  onRunaway(): void;
}

function everyLine(lines: Buffer, keep: number): { count: number; lines: { index: number; text: string }[] } {
  const count = countLines(lines) + (lines.at(-1) === NEWLINE ? 0 : 1);
  const texts = lines.toString().split('\n', Math.min(keep, count));
  return { count, lines: texts.map((text, index) => ({ index, text })) };
}

/** One job's output: reads it, matches it and batches what is to be reported. */
export class JobOutput {
  readonly intake: Intake;
  readonly #machine: Machine;
  readonly #hooks: OutputHooks;
  readonly #pattern: string | undefined;
  readonly #wake: boolean;
  readonly #batchers: Record<DueBatch['type'], Batcher>;
  #ranAway: boolean;
  #matches: number;
  readonly #counted: Checkpoint['counted'];
  #promptAt: number | undefined;

  constructor(machine: Machine, files: JobFiles, row: JobRow, pattern: string | undefined, hooks: OutputHooks) {
    const saved: Checkpoint = row.checkpoint
      ? JSON.parse(row.checkpoint)
      : { position: NOTHING_READ, counted: { match: 0, output: 0 } };
    this.#machine = machine;
    this.#hooks = hooks;
    this.#pattern = pattern;
    this.#wake = row.wake === 1;
    this.#ranAway = row.pattern_timed_out === 1;
    this.#matches = row.matches;
    this.#counted = saved.counted;
    this.#batchers = { match: new Batcher(saved.match), output: new Batcher(saved.output) };
    this.intake = new Intake(files, saved.position, {
      ...hooks,
      examine: (lines, first) => this.#examine(lines, first),
    });
    if (this.intake.hasPartialLine) this.#promptAt = 0;
  }

  /** In how many milliseconds there is something to do even without new output. */
  get dueIn(): number {
    const times = [this.#promptAt, this.#batchers.match.dueAt, this.#batchers.output.dueAt];
    return Math.min(...times.filter((time) => time !== undefined)) - performance.now();
  }

  /** Says whether there was new output. */
  async read(): Promise<boolean> {
    const moved = await this.intake.drain();
    const now = performance.now();
    if (moved) this.#promptAt = this.intake.hasPartialLine ? now + PROMPT_MS : undefined;
    else if (this.#promptAt !== undefined && now >= this.#promptAt) {
      this.#promptAt = undefined;
      await this.intake.examinePartialLine();
    }
    return moved;
  }

  /** The batches whose time had come at `asOf`, on the clock of `performance.now`. */
  due(asOf: number): DueBatch[] {
    return (['match', 'output'] as const).flatMap((type) => {
      const { pending, dueAt = 0 } = this.#batchers[type];
      return pending && dueAt <= asOf ? [{ ...pending, type }] : [];
    });
  }

  /** The columns to save along with the events for `reported`. */
  columns(reported: DueBatch[]): Partial<JobRow> {
    const { position, dropped } = this.intake;
    const checkpoint: Checkpoint = { position, counted: this.#counted };
    for (const type of ['match', 'output'] as const) {
      if (!reported.some((batch) => batch.type === type)) checkpoint[type] = this.#batchers[type].pending;
    }
    return {
      checkpoint: JSON.stringify(checkpoint),
      lines: position.lines,
      matches: this.#matches,
      dropped_lines: dropped,
    };
  }

  markReported(reported: DueBatch[]): void {
    for (const { type } of reported) this.#batchers[type].clear(performance.now());
  }

  async #examine(lines: Buffer, first: number): Promise<() => void> {
    const accepts = [
      this.#pattern !== undefined && (await this.#collect('match', lines, first)),
      this.#wake && (await this.#collect('output', lines, first)),
    ];
    return () => {
      for (const accept of accepts) if (accept) accept();
    };
  }

  async #collect(type: DueBatch['type'], bytes: Buffer, firstLine: number): Promise<(() => void) | undefined> {
    const isCounted = this.#counted[type] >= firstLine;
    const lines = isCounted ? bytes.subarray(bytes.indexOf(NEWLINE) + 1 || bytes.length) : bytes;
    const first = isCounted ? firstLine + 1 : firstLine;
    if (lines.length === 0) return undefined;
    const batcher = this.#batchers[type];
    const keep = Math.max(batcher.room, 1);
    const found = (type === 'match' && (await this.#match(lines, keep))) || everyLine(lines, keep);
    const indexes = found.lines.map(({ index }) => index);
    const texts = found.lines.map(({ text }, at) => displayLine(text, { previous: found.lines[at - 1]?.text }));
    return () => {
      batcher.add({ count: found.count, line: first + (indexes[0] ?? 0), texts }, performance.now());
      if (type === 'match') this.#matches += found.count;
      if (found.count > 0) this.#counted[type] = first + (indexes.at(-1) ?? 0);
    };
  }

  /** Undefined once the pattern has run away. */
  async #match(lines: Buffer, keep: number): Promise<Matches | undefined> {
    if (this.#pattern === undefined || this.#ranAway) return undefined;
    const result = await matchLines(this.#machine, this.#pattern, lines, { keep });
    if (!result.timedOut) return result;
    this.#ranAway = true;
    this.#hooks.onRunaway();
    return undefined;
  }
}
