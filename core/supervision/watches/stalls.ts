import type { Finding } from '../../contract/watches.ts';

export type Stall = Pick<Finding, 'kind' | 'line'>;

/** A loop of up to this many different lines counts as repetition. */
const LOOP_LINES = 12;
const REPEATS = 10;
/** A quick burst of equal warnings is no stall. */
const REPEATING_FOR_MS = 10_000;
const PROMPT_UNANSWERED_MS = 3000;
/** Only the end of a burst can show a stall. */
const LINES_JUDGED = 200;
const LINE_CHARACTERS = 400;

/** What changes from one round to the next without being progress. Other numbers do count as progress. */
const NOISE = [
  /\d{4}[-/]\d\d[-/]\d\dT?/,
  /\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d+)?Z?/,
  /\b1\d{9}(?:\d{3}|\.\d+)?\b/,
  /\b(?:\d+(?:\.\d+)? ?(?:[mµn]?s|m|h|secs?|seconds?|mins?|minutes?))+\b/,
  /\b(?:attempt|retry|retrying|retries|try|pid)\W{0,3}\d+/,
  /第 ?\d+ ?次/,
  /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/,
  /[\u2800-\u28ff]|[.|/\\-]+\s*$/,
];
const noise = new RegExp(NOISE.map(({ source }) => source).join('|'), 'gi');

const ASKS = /[[(]y(?:es)?\/no?\b[^\])]*\]?[\])]\W*$|\bpress (?:any key|enter|return)\b|\benter a value:$|按任意键/i;
/** These end ordinary lines too, so they count only when the cursor was left behind them. */
const ASKS_IN_PLACE =
  /[?？]$|^\? |\(y\)$|\(Pdb\)$|^>>>$|(?:\b(?:pass(?:word|phrase)|username|login|enter|select|choose|code|token)\b|密码|请输入).*[:：>]$/i;

/** Notices, without a model, output that goes round in circles or has stopped at a question. */
export class StallDetector {
  readonly #recent = new Set<string>();
  #repeats = 0;
  #progressAt = 0;
  #lineAt = 0;
  #line = '';
  #asks = false;
  #ongoing: Stall['kind'] | undefined;

  /** With `ongoing`, the first output it is shown is taken to be that stall, so that a restart does not end it. */
  constructor(ongoing?: Stall['kind']) {
    this.#ongoing = ongoing;
  }

  /** `unfinished` is what follows the last line ending. */
  see(lines: string[], unfinished: string, now: number): void {
    for (const line of lines.slice(-LINES_JUDGED)) {
      if (line.trim() === '') continue;
      this.#note(line, now, ASKS);
      this.#count(this.#line.replace(noise, ''), now);
    }
    if (unfinished.trim() !== '') this.#note(unfinished, now, ASKS, ASKS_IN_PLACE);
    this.#resume();
  }

  /** The whole output of one run of a check, which counts as one round. */
  seeReport(lines: string[], now: number): void {
    const printed = lines.filter((line) => line.trim() !== '').slice(-LINES_JUDGED);
    this.#note(printed.at(-1) ?? '', now, ASKS, ...(lines.at(-1) ? [ASKS_IN_PLACE] : []));
    this.#count(printed.map((line) => line.slice(-LINE_CHARACTERS).replace(noise, '')).join('\n'), now);
    this.#resume();
  }

  /** Null when the output is moving on, and undefined while too little has been seen to say. */
  stall(now: number): Stall | null | undefined {
    if (this.#asks && now - this.#lineAt >= PROMPT_UNANSWERED_MS)
      return { kind: 'waiting-for-input', line: this.#line };
    if (this.#repeats >= REPEATS && this.#lineAt - this.#progressAt >= REPEATING_FOR_MS) {
      return { kind: 'repeating', line: this.#line };
    }
    return this.#line === '' ? undefined : null;
  }

  #resume(): void {
    if (this.#ongoing === 'repeating') [this.#repeats, this.#progressAt] = [REPEATS, Number.NEGATIVE_INFINITY];
    if (this.#ongoing === 'waiting-for-input') this.#lineAt = Number.NEGATIVE_INFINITY;
    this.#ongoing = undefined;
  }

  #count(gist: string, now: number): void {
    if (this.#recent.delete(gist)) this.#repeats++;
    else [this.#repeats, this.#progressAt] = [0, now];
    this.#recent.add(gist);
    const [oldest] = this.#recent;
    if (oldest !== undefined && this.#recent.size > LOOP_LINES) this.#recent.delete(oldest);
  }

  #note(line: string, now: number, ...prompts: RegExp[]): void {
    const text = line.trim().slice(-LINE_CHARACTERS);
    this.#asks = prompts.some((prompt) => prompt.test(text));
    // A check shows the same unanswered question on every run.
    if (!this.#asks || text !== this.#line) this.#lineAt = now;
    this.#line = text;
  }
}
