import type { Mio } from '../../base/store/mio.ts';
import { recordEvent } from '../events/record-event.ts';
import type { JobFiles } from './files.ts';
import type { IntakeHooks } from './output/intake.ts';
import { type DueBatch, JobOutput } from './output/output.ts';
import { batchReport, type Report, runawayReport } from './reports.ts';
import { getJobRow, type JobRow, updateJobRow } from './rows.ts';

/** How stale a printing job's line count may be. */
const SAVE_EVERY_MS = 2000;

/** A live job's row and output. Each save writes the state, the place in the output and the events as one. */
export class Journal {
  readonly #mio: Mio;
  readonly #open: () => JobOutput;
  #output: JobOutput | undefined;
  #savedAt = performance.now();
  #lastReported: string | undefined;
  row: JobRow;
  /** Someone is watching the output as it comes, so its events need wake nobody. */
  isWatched = false;

  constructor(mio: Mio, row: JobRow, files: JobFiles, pattern: string | undefined, hold: IntakeHooks['hold']) {
    this.#mio = mio;
    this.row = row;
    this.#open = () =>
      new JobOutput(mio.machine, files, this.row, pattern, {
        hold,
        save: () => this.#write({}, [], undefined),
        report: () => this.#reportDue(performance.now()),
        onRunaway: () => this.save({ pattern_timed_out: 1 }, runawayReport),
      });
  }

  get output(): JobOutput {
    this.#output ??= this.#open();
    return this.#output;
  }

  get lines(): number {
    return this.#output?.intake.position.lines ?? this.row.lines;
  }

  /** In how many milliseconds `catchUp` has work even without new output. */
  get dueIn(): number {
    const saveIn =
      this.lines === this.row.lines ? Number.POSITIVE_INFINITY : this.#savedAt + SAVE_EVERY_MS - performance.now();
    const isHolding = this.output.due(Number.POSITIVE_INFINITY).some((batch) => this.#isRepeat(batch));
    return Math.min(saveIn, isHolding ? SAVE_EVERY_MS : this.output.dueIn);
  }

  /** Reads new output and reports the batches that are due. Says whether there was any output. */
  async catchUp(): Promise<boolean> {
    const began = performance.now();
    const moved = await this.read();
    this.#reportDue(began);
    return moved;
  }

  async read(): Promise<boolean> {
    try {
      return await this.output.read();
    } catch (error) {
      // The next read starts over from the last save.
      this.#output = undefined;
      throw error;
    }
  }

  saveProgress(): void {
    if (this.lines !== this.row.lines) this.#write({}, [], undefined);
  }

  /** `report` is given the row as changed. */
  save(changes: Partial<JobRow>, report?: (row: JobRow) => Report): void {
    this.#write(changes, [], report);
  }

  /** Also reports every batch that is still gathering, before the last event. */
  saveLast(changes: Partial<JobRow>, report?: (row: JobRow) => Report): void {
    this.#write(changes, this.#output?.due(Number.POSITIVE_INFINITY) ?? [], report);
  }

  #reportDue(asOf: number): void {
    const due = this.output.due(asOf).filter((batch) => !this.#isRepeat(batch));
    if (due.length > 0) this.#write({}, due, undefined);
    else if (asOf - this.#savedAt >= SAVE_EVERY_MS) this.saveProgress();
  }

  /** A crash loop prints the same error each time round. That waits, and is counted, until the loop ends. */
  #isRepeat({ texts }: DueBatch): boolean {
    const shape = (text: string) => text.replace(/\d+/g, '');
    return this.row.crashes > 0 && texts.every((text) => shape(this.#lastReported ?? '').includes(shape(text)));
  }

  #write(changes: Partial<JobRow>, batches: DueBatch[], report: ((row: JobRow) => Report) | undefined): void {
    const { store } = this.#mio;
    const { id } = this.row;
    const columns = { ...this.#output?.columns(batches), ...changes };
    // Progress alone is no news: the tray would be redrawn for every line.
    const isNews = batches.length > 0 || Object.keys(changes).length > 0;
    this.row = store.write(isNews ? 'jobs' : [], () => {
      updateJobRow(store, id, columns);
      const row = getJobRow(store, id);
      // Forgetting its project deletes a job's row.
      if (!row) return { ...this.row, ...columns };
      const quiet = this.isWatched && { wake: false, foreground: true };
      const reports = batches
        .map(batchReport)
        .map((event): Report => ({ ...event, data: { ...event.data, ...quiet } }));
      for (const event of report ? [...reports, report(row)] : reports) {
        recordEvent(this.#mio, {
          ...event,
          source: 'job',
          sourceId: id,
          sourceName: row.name,
          projectId: row.project_id,
        });
      }
      return row;
    });
    this.#savedAt = performance.now();
    this.#output?.markReported(batches);
    if (batches.length > 0) this.#lastReported = batches.flatMap(({ texts }) => texts).join('\n');
  }
}
