import { existsSync } from 'node:fs';
import { clip } from '../../base/system/text.ts';
import type { JobFiles } from './files.ts';
import type { Reading } from './launch/control.ts';
import { questionIn } from './output/question.ts';
import { readLog } from './output/read.ts';

/** A job is taken to wait once it has been silent for this long. */
const QUIET_MS = 700;
const LONGEST_PAUSE_MS = 60_000;
const MENU_LINES = 20;

/** Notices that a job waits for input: by the prompt that ends its output, or by a process that is blocked on reading. */
export class Questions {
  readonly #files: JobFiles;
  readonly #reading: () => Reading;
  #pause = QUIET_MS;
  #dueAt = performance.now() + QUIET_MS;
  #isOutputJudged = false;
  #firstUnanswered = 1;
  /** Some servers always have a process that reads their input, so a block counts once between answers. */
  #isBlockTold = false;

  constructor(files: JobFiles, reading: () => Reading) {
    this.#files = files;
    this.#reading = reading;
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

  /** The lines before `line` ask nothing any more. */
  answered(line: number): void {
    this.#firstUnanswered = line;
    this.#isBlockTold = false;
    this.startOver();
  }

  /** Call it when due. Only the lines from `firstLine` on can ask. The question is empty if nothing was printed. */
  async find(firstLine: number): Promise<string | undefined> {
    // A job can begin to read long after its last line.
    this.#pause = Math.min(2 * this.#pause, LONGEST_PAUSE_MS);
    this.#dueAt = performance.now() + this.#pause;
    if (!existsSync(this.#files.input)) return undefined;
    const reading = this.#reading();
    const isBlocked = reading === 'blocked' && !this.#isBlockTold;
    if (reading === 'no' || (this.#isOutputJudged && !isBlocked)) return undefined;
    this.#isBlockTold ||= isBlocked;
    this.#isOutputJudged = true;
    const since = Math.max(firstLine, this.#firstUnanswered) - 1;
    const { lines, partial } = await readLog(this.#files.folder, { since, tail: MENU_LINES, limit: MENU_LINES });
    const texts = lines.map(({ text }) => text);
    const last = [...texts, partial].findLast((text) => text?.trim()) ?? '';
    return questionIn(texts, partial) ?? (isBlocked ? clip(last.trim(), 300) : undefined);
  }
}
