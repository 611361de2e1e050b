import type { Outcome, Turn } from '../../contract/turns.ts';
import { storedText, titleOf } from './excerpts.ts';
import { WAKE_MARK, withoutOwnText } from './markup.ts';
import { type CallSummary, ToolCalls, type ToolResult } from './tool-calls.ts';
import type { ToolUse } from './tool-use.ts';

const MAX_MESSAGE = 16_000;
const MAX_NAME = 1000;

export interface TurnStart {
  /** The same wherever the host repeats this turn, and unique among the host's turns. */
  key: string;
  sessionId: string;
  agentId?: string;
  cwd?: string;
  branch?: string;
  origin?: Turn['origin'];
  /** Set when this transcript only repeats the turn, as a fork does. */
  isCopy?: boolean;
}

type Said = 'title' | 'prompt' | 'answer' | 'outcome' | 'toolCalls' | 'tokens';

/** A turn as far as it has been read: redacted and cut to size. */
export interface ObservedTurn extends TurnStart, CallSummary, Pick<Turn, Said | 'model'> {
  origin: Turn['origin'];
  startedAt: number;
  lastActiveAt: number;
  /** Null while more may come. An unfinished turn ends with the next prompt, or when it has been left. */
  endedAt: number | null;
  /** Its search terms, if the thread that read it made them. */
  saidTerms?: string;
}

/** What a host's reader fills in while it goes through one turn. */
export class TurnDraft {
  readonly start: TurnStart;
  model = '';
  /** For a host whose calls and their effects are recorded apart. */
  callsMade = 0;
  /** Set for what is a turn only if the model answers it, such as a slash command. */
  needsReply = false;
  readonly #clock: () => number;
  readonly #startedAt: number;
  readonly #calls = new ToolCalls();
  readonly #usage = new Map<string, [input: number, output: number]>();
  #lastActiveAt: number;
  #prompt = '';
  #answer = '';
  #outcome: Outcome = 'unfinished';
  #seemsDone = false;
  #failure = '';

  constructor(start: TurnStart, clock: () => number) {
    this.start = start;
    this.#clock = clock;
    this.#startedAt = clock();
    this.#lastActiveAt = this.#startedAt;
  }

  get outcome(): Outcome {
    return this.#outcome;
  }

  get hasEnded(): boolean {
    return this.#outcome !== 'unfinished';
  }

  /** Whether it will count as a success if nothing more is written. */
  get seemsDone(): boolean {
    return this.#seemsDone;
  }

  get lastActiveAt(): number {
    return this.#lastActiveAt;
  }

  /** The prompt, or a further message that the user sent while the agent worked. */
  ask(message: string): this {
    let own = withoutOwnText(message).trim();
    if (own.startsWith(WAKE_MARK)) {
      if (!this.#prompt) this.start.origin = 'wake';
      own = '';
    } else if (this.start.origin === 'wake' && own.includes(WAKE_MARK)) own = '';
    if (own && this.#prompt.length < MAX_MESSAGE) this.#prompt += (this.#prompt && '\n\n') + own;
    return this;
  }

  /** The last thing said is the answer. */
  say(message: string): void {
    if (!message.trim()) return;
    this.#answer = message;
    this.resume();
  }

  hasCall(id: string): boolean {
    return this.#calls.useOf(id) !== undefined;
  }

  useOf(id: string): ToolUse | undefined {
    return this.#calls.useOf(id);
  }

  call(id: string, use: ToolUse): void {
    this.#calls.add(id, use);
    this.resume();
  }

  result(id: string, result: ToolResult): void {
    if (this.#calls.settle(id, result)) this.#touch();
  }

  /** Tokens of one model response. Hosts repeat them, so the last for an id stands. */
  spend(responseId: string, input: number, output: number): void {
    this.#usage.set(responseId, [input, output]);
  }

  /** The turn goes on, whatever end was seen before: a hook or a retry can continue it. */
  resume(): void {
    this.end('unfinished');
  }

  end(outcome: Outcome, failure = ''): void {
    this.#outcome = outcome;
    this.#failure = outcome === 'failure' ? failure : '';
    this.#seemsDone = false;
    this.#touch();
  }

  /** For an answer after which the host marks no end. */
  mayEnd(): void {
    this.#seemsDone = !this.hasEnded;
  }

  /** Undefined while there is nothing to keep. `isOver` says that nothing more will be added. */
  toTurn(isOver: boolean): ObservedTurn | undefined {
    const toolCalls = Math.max(this.#calls.count, this.callsMade);
    if (!this.#answer && toolCalls === 0 && (this.needsReply || !this.#prompt)) return undefined;
    const prompt = storedText(this.#prompt, MAX_MESSAGE);
    const answer = storedText(this.#answer, MAX_MESSAGE);
    const tokens = { input: 0, output: 0 };
    for (const [input, output] of this.#usage.values()) {
      tokens.input += input;
      tokens.output += output;
    }
    return {
      ...this.start,
      origin: this.start.origin ?? (this.start.agentId ? 'parent-agent' : 'user'),
      title: titleOf(prompt || answer) || 'Untitled',
      prompt,
      answer,
      outcome: isOver && this.#seemsDone ? 'success' : this.#outcome,
      toolCalls,
      ...this.#calls.summary(this.#failure),
      model: this.model.slice(0, MAX_NAME) || null,
      tokens,
      startedAt: this.#startedAt,
      lastActiveAt: this.#lastActiveAt,
      endedAt: isOver || this.hasEnded ? this.#lastActiveAt : null,
    };
  }

  #touch(): void {
    this.#lastActiveAt = Math.max(this.#lastActiveAt, this.#clock());
  }
}
