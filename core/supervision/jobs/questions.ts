import { existsSync } from 'node:fs';
import { clip } from '../../base/system/text.ts';
import type { JobFiles } from './files.ts';
import type { Journal } from './journal.ts';
import type { Reading } from './launch/control.ts';
import { questionIn } from './output/question.ts';
import { readLog } from './output/read.ts';
import { questionReport } from './reports.ts';

/** A job is taken to wait once it has been silent for this long. */
const QUIET_MS = 700;
const LONGEST_PAUSE_MS = 60_000;
const MENU_LINES = 20;

/** Notices that a job waits for input: by the prompt that ends its output, or by a process that is blocked on reading. */
export class Questions {
  readonly #files: JobFiles;
  readonly #journal: Journal;
  readonly #reading: () => Reading;
  #pause = QUIET_MS;
  #dueAt = performance.now() + QUIET_MS;
  #isOutputJudged = false;
  #firstUnanswered = 1;
  /** Some servers always have a process that reads their input, so a block counts once between answers. */
  #isBlockTold = false;
  /** A question that is only drawn again is no new event. */
  #last: string | null;

  constructor(files: JobFiles, journal: Journal, reading: () => Reading) {
    this.#files = files;
    this.#journal = journal;
    this.#reading = reading;
    this.#last = journal.row.question;
  }

  get dueIn(): number {
    return this.#dueAt - performance.now();
  }

  /** Call it when the job has printed or started. */
  startOver(): void {
    this.#pause = QUIET_MS;
    this.#dueAt = performance.now() + QUIET_MS;
    this.#isOutputJudged = false;
  }

  /** The lines so far ask nothing any more. */
  forget(): void {
    this.#firstUnanswered = this.#journal.lines + 1;
    this.#isBlockTold = false;
    this.#last = null;
    this.startOver();
  }

  /** Call it before anything is typed. */
  async answer(endsLine: boolean): Promise<void> {
    await this.#journal.read();
    if (endsLine) await this.#journal.output.intake.endLine();
    this.forget();
    this.#journal.save({ question: null });
  }

  /** Call it after each read. It keeps the row's `question` up to date, and reports a new one. */
  async listen(hasPrinted: boolean, isHeard: () => boolean): Promise<void> {
    const journal = this.#journal;
    if (hasPrinted) {
      this.startOver();
      if (journal.row.question !== null) journal.save({ question: null });
    }
    const question = this.dueIn > 0 ? undefined : await this.#find();
    if (question === undefined || journal.row.question !== null) return;
    const isNew = question !== this.#last;
    this.#last = question;
    journal.save({ question }, isNew ? (row) => questionReport(row, isHeard()) : undefined);
  }

  /** The question is empty if nothing was printed. */
  async #find(): Promise<string | undefined> {
    // A job can begin to read long after its last line.
    this.#pause = Math.min(2 * this.#pause, LONGEST_PAUSE_MS);
    this.#dueAt = performance.now() + this.#pause;
    if (!existsSync(this.#files.input)) return undefined;
    const reading = this.#reading();
    const isBlocked = reading === 'blocked' && !this.#isBlockTold;
    if (reading === 'no' || (this.#isOutputJudged && !isBlocked)) return undefined;
    this.#isBlockTold ||= isBlocked;
    this.#isOutputJudged = true;
    const since = Math.max(this.#journal.row.first_line, this.#firstUnanswered) - 1;
    const { lines, partial } = await readLog(this.#files.folder, { since, tail: MENU_LINES, limit: MENU_LINES });
    const texts = lines.map(({ text }) => text);
    const last = [...texts, partial].findLast((text) => text?.trim()) ?? '';
    return questionIn(texts, partial) ?? (isBlocked ? clip(last.trim(), 300) : undefined);
  }
}
