import type { Passage, PassageKind } from '../../contract/passages.ts';
import type { Origin, Outcome, Turn } from '../../contract/turns.ts';
import { Dialogue } from './dialogue.ts';
import { titleOf } from './excerpts.ts';
import { WAKE_MARK, withoutOwnText, withoutWakes } from './markup.ts';
import { Speech } from './speech.ts';
import { type CallSummary, ToolCalls, type ToolResult } from './tool-calls.ts';
import type { ToolUse } from './tool-use.ts';

const MAX_NAME = 1000;
const LONG_TURN_CALLS = 200;

export interface TurnStart {
  /** The same wherever the host repeats this turn, and unique among the host's turns. */
  key: string;
  /** The key that an earlier version of Mio gave it. A turn that was stored under that one keeps its id. */
  formerKey?: string;
  sessionId: string;
  /** For a turn that was handed in, the agent's own name. */
  host?: string;
  agentId?: string;
  cwd?: string;
  branch?: string;
  /** Tells the repository of a folder that is gone. It can hold credentials, and is not stored as it is. */
  repositoryUrl?: string;
  /** Left out, it is the user, or for a sub-agent its parent. */
  origin?: Origin;
  /** Set when the host ran with nobody at the keyboard. */
  headless?: boolean;
  /** Set when this transcript only repeats the turn, as a fork does. */
  isCopy?: boolean;
  /** Set when it was copied from another host: the id of the session there, or '' if that is not known. */
  importedFrom?: string;
}

type Said = 'title' | 'prompt' | 'answer' | 'passages' | 'outcome' | 'toolCalls' | 'tokens';

/** A turn as far as it has been read: redacted and cut to size. */
export interface ObservedTurn extends TurnStart, CallSummary, Pick<Turn, Said | 'model'> {
  origin: Origin;
  startedAt: number;
  lastActiveAt: number;
  /** Null while more may come. An unfinished turn ends with the next prompt, or when it has been left. */
  endedAt: number | null;
  /** False where the outcome is a guess, or still open. */
  isEndRecorded: boolean;
  /** Its search terms, if the thread that read it made them. */
  saidTerms?: { own: string; asides: string };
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
  readonly #calls: ToolCalls;
  readonly #usage = new Map<string, [input: number, output: number]>();
  readonly #tokens = { input: 0, output: 0 };
  readonly #speech = new Speech();
  readonly #dialogue = new Dialogue(this.#speech);
  #lastActiveAt: number;
  #wasAsked = false;
  #outcome: Outcome = 'unfinished';
  #seemsDone = false;
  #failure = '';

  constructor(start: TurnStart, clock: () => number) {
    this.start = start;
    this.#clock = clock;
    this.#startedAt = clock();
    this.#lastActiveAt = this.#startedAt;
    this.#calls = new ToolCalls(start, () => clock() - this.#startedAt);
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

  get hasReply(): boolean {
    return this.#speech.hasAnswer || this.#calls.count > 0 || this.callsMade > 0;
  }

  get isLong(): boolean {
    return this.#calls.count >= LONG_TURN_CALLS;
  }

  get lastActiveAt(): number {
    return this.#lastActiveAt;
  }

  /**
   * The prompt, or a further message that the user sent while the agent worked. Give it without the host's wrappers.
   * A prompt in parts is given part by part, with a `kind` for those that the user did not type.
   */
  ask(message: string, kind?: 'pasted' | 'plan'): this {
    const whole = withoutOwnText(message).trim();
    let own = withoutWakes(whole).trim();
    const isFirst = !this.#wasAsked;
    if (isFirst && whole && !own) this.start.origin = 'wake';
    // What the host wrapped around a wake, or left of one that it cut short.
    if (isFirst && whole.includes(WAKE_MARK) && (this.start.origin === 'wake' || this.start.origin === 'host')) {
      this.start.origin = 'wake';
      own = '';
    }
    this.#wasAsked ||= whole !== '' && !kind;
    this.#speech.ask(kind ?? (isFirst && !this.hasReply ? 'prompt' : 'message'), own);
    return this;
  }

  /** All the agent's prose, in order. The last is the turn's answer, and what tells anything of the rest is kept too. */
  say(message: string): void {
    if (!message.trim()) return;
    if (this.#seemsDone) this.#speech.conclude();
    this.#speech.say(message);
    this.#calls.remark(message);
    this.resume();
  }

  /** What was said last is an answer, though a hook may yet have the agent go on. */
  conclude(): void {
    this.#speech.conclude();
  }

  has(kind: PassageKind): boolean {
    return this.#speech.has(kind);
  }

  /** A reply, feedback, plan, report or summary. It is redacted and cut here, and a repeat is kept once. */
  keep(passage: Passage): void {
    this.#speech.keep({ ...passage, text: withoutWakes(passage.text) });
  }

  hasCall(id: string): boolean {
    return this.#calls.useOf(id) !== undefined;
  }

  useOf(id: string): ToolUse | undefined {
    return this.#calls.useOf(id);
  }

  /** With `result`, this also keeps the plans, replies, feedback and reports that pass through tools. */
  call(id: string, { speaking, ...use }: ToolUse): void {
    this.#calls.add(id, use);
    this.#dialogue.call(id, speaking);
    this.resume();
  }

  result(id: string, result: ToolResult): void {
    const use = this.useOf(id);
    if (use) this.#dialogue.result(id, use, result);
    if (this.#calls.settle(id, result)) this.#touch();
  }

  /** For a call that is counted and judged by other records, so that only its words are wanted. */
  overhear(use: ToolUse, result: ToolResult): void {
    this.#dialogue.call(use.name, use.speaking);
    this.#dialogue.result(use.name, use, result);
  }

  /** Tokens of one model response. Hosts repeat them, so the last for an id stands. */
  spend(responseId: string, input: number, output: number): void {
    const [earlierInput, earlierOutput] = this.#usage.get(responseId) ?? [0, 0];
    this.#usage.set(responseId, [input, output]);
    this.#tokens.input += input - earlierInput;
    this.#tokens.output += output - earlierOutput;
  }

  /** The turn goes on, whatever end was seen before: a hook or a retry can continue it. */
  resume(): void {
    this.end('unfinished');
  }

  end(outcome: Outcome, failure = ''): void {
    if (outcome === 'success') this.#speech.conclude();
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
    const standsAlone = (!this.needsReply && this.#speech.hasPrompt) || this.#speech.has('summary');
    if (!this.hasReply && !standsAlone) return undefined;
    const origin = this.start.origin ?? (this.start.agentId ? 'parent-agent' : 'user');
    const said = (origin === 'internal' ? new Speech() : this.#speech).spoken();
    return {
      ...this.start,
      ...said,
      origin,
      title:
        titleOf(said.passages.find(({ kind }) => kind === 'prompt')?.text || said.prompt || said.answer) || 'Untitled',
      outcome: isOver && this.#seemsDone ? 'success' : this.#outcome,
      toolCalls,
      ...this.#calls.summary(this.#failure),
      model: this.model.slice(0, MAX_NAME) || null,
      tokens: { ...this.#tokens },
      startedAt: this.#startedAt,
      lastActiveAt: this.#lastActiveAt,
      endedAt: isOver || this.hasEnded ? this.#lastActiveAt : null,
      isEndRecorded: this.hasEnded,
    };
  }

  #touch(): void {
    this.#lastActiveAt = Math.max(this.#lastActiveAt, this.#clock());
  }
}
