import { oneLine } from '../../base/system/text.ts';
import { type Message, say } from '../../contract/message.ts';
import { type ObservedTurn, TurnDraft, type TurnStart } from './draft.ts';
import { storedText } from './excerpts.ts';
import { timeOf } from './fields.ts';
import { Lineage, type TurnName } from './lineage.ts';

export const UNKNOWN_FORMAT = say('Its format is not one that this version of Mio knows, so turns may be missing.');

/** Where a host marks no end of a turn, this much quiet after an answer does. */
const QUIET_MS = 15_000;
/** A turn with no answer may only be waiting for a slow command, so it is given longer. */
const ABANDONED_MS = 15 * 60_000;

const UNANSWERED_TO_WARN = 3;
const MAX_TITLE = 200;

/** In epoch milliseconds. `until` is not part of it. */
export interface Stretch {
  from: number;
  until: number;
}

type Change =
  | ({ type: 'reverted'; except: number[] } & Stretch)
  | { type: 'undone'; isUndone: boolean }
  /** A `summary` titles the conversation as far as this turn; the others title the session. */
  | { type: 'title'; title: string; by: 'host' | 'user' | 'summary' }
  /** It is no turn, though an earlier version of Mio may have stored it as one. */
  | { type: 'discarded' | 'unanswered' };

/** What a later record tells about a turn, which may have been stored long before. */
export type Amendment = TurnName & Change;

/** Collects the turns of one transcript, in order. */
export class TurnRecorder {
  /** Where in the transcript the record being read lies. */
  position: number;
  /** The position of the record that began the open turn. */
  openedAt: number;
  /** Turns that begin before this position are not kept. */
  hiddenBefore = 0;
  /** The records before this position were read before, and have had their effect. */
  unreadFrom = 0;
  warning: Message | null = null;
  readonly #isPartial: boolean;
  readonly #lineage: Lineage;
  readonly #amendments = new Map<string, Amendment>();
  /** Titles that came before the turn that they need, by the record that they wait for, if any. */
  readonly #earlyTitles = new Map<string, Change>();
  #needsHistory = false;
  #time: number;
  #open: TurnDraft | undefined;
  #closed: ObservedTurn[] = [];
  #replies = 0;
  #unanswered = 0;

  /** `time` serves until a record gives its own. */
  constructor(position: number, time: number) {
    this.position = position;
    this.openedAt = position;
    this.#time = time;
    this.#isPartial = position > 0;
    this.#lineage = new Lineage(this.#isPartial, (turn, isUndone) => this.setUndone(turn, isUndone));
  }

  /** Set when this reading must be given up for one from the transcript's start. */
  get needsHistory(): boolean {
    return this.#needsHistory;
  }

  get open(): TurnDraft | undefined {
    return this.#open;
  }

  get closedCount(): number {
    return this.#closed.length;
  }

  /** Replies with no prompt, or several prompts with no reply, mean that the host has changed how it writes them. */
  get isOneSided(): boolean {
    return this.#replies > 0 ? !this.#open : this.#unanswered >= UNANSWERED_TO_WARN;
  }

  /** Sets the time of the record being read. */
  at(time: unknown): void {
    this.#time = timeOf(time) ?? this.#time;
  }

  begin(start: TurnStart): TurnDraft {
    const last = this.openTurn(true);
    if (last[0]?.outcome === 'unfinished' && last[0].origin === 'user') this.#unanswered++;
    this.#closed.push(...last);
    this.openedAt = this.position;
    this.#open = new TurnDraft(start, () => this.#time);
    if (!this.#lineage.begin(start, !start.origin || start.origin === 'user')) this.readFromStart();
    this.#placeEarlyTitle('', start);
    return this.#open;
  }

  /**
   * For a host whose records form a tree: call it for each, before `begin`. A user's turn that does not follow the
   * latest one undoes those in between, and brings back the branch that it returns to. `parentId` is null at the
   * root, and undefined for a record that simply carries on. Answers false for a record that was given before.
   */
  link(id: string, parentId: string | null | undefined): boolean {
    if (!this.#lineage.link(id, parentId)) return false;
    if (id && this.#open) this.#placeEarlyTitle(id, this.#open.start);
    return true;
  }

  /** A rewind to just before the turn with this key. */
  undoFrom(key: string): void {
    if (!this.#lineage.undoFrom(key)) this.readFromStart();
  }

  /** For a host that flags what was undone. */
  setUndone(turn: TurnName, isUndone: boolean): void {
    this.#amend(turn, { type: 'undone', isUndone });
  }

  /**
   * For a host that drops what was undone, so that it is known only by its time. Of the session's turns that began in
   * the stretch, those that began at a time in `except` stand, and the others are undone.
   */
  undoDuring(sessionId: string, stretch: Stretch, except: number[] = []): void {
    this.#amend({ key: this.#open?.start.key ?? '', sessionId }, { type: 'reverted', ...stretch, except });
  }

  /** Deletes what an earlier version of Mio stored under this key, wrongly or twice. */
  discard(turn: TurnName): void {
    this.#amend(turn, { type: 'discarded' });
  }

  /** The session's name in the host. The latest stands, but one that the user gave outlasts those that the host makes. */
  title(text: string, by: 'host' | 'user' = 'host'): void {
    const title = oneLine(storedText(text, MAX_TITLE));
    if (title && this.#open) this.#amend(this.#open.start, { type: 'title', title, by });
    else if (title && !this.#isPartial) this.#earlyTitles.set('', { type: 'title', title, by });
  }

  /** A title for the conversation as far as a linked record. One that this transcript lacks is another session's. */
  titleAt(recordId: string, text: string): void {
    const change: Change = { type: 'title', title: oneLine(storedText(text, MAX_TITLE)), by: 'summary' };
    if (!change.title || !recordId) return;
    const turn = this.#lineage.turnOf(recordId);
    if (turn) this.#amend(turn, change);
    else {
      this.#earlyTitles.set(recordId, change);
      this.readFromStart();
    }
  }

  /** For a record that can be understood only with those before the turn at which this reading resumed. */
  readFromStart(): void {
    this.#needsHistory ||= this.#isPartial && this.position >= this.unreadFrom;
  }

  /** The turn that a model's reply belongs to. */
  replying(): TurnDraft | undefined {
    this.#replies++;
    return this.#open;
  }

  /** When the open turn will be over if nothing more is written. Undefined when it already is. */
  settlesAt(lastWrittenAt: number, now: number, isUntimed = false): number | undefined {
    const turn = this.#open;
    if (!turn || turn.hasEnded) return undefined;
    const quietSince = isUntimed ? lastWrittenAt : Math.min(lastWrittenAt, turn.lastActiveAt);
    const time = quietSince + (turn.seemsDone ? QUIET_MS : ABANDONED_MS);
    return time > now ? time : undefined;
  }

  /** The open turn as it stands, if it is one to keep. `isOver` says that nothing more will be added. */
  openTurn(isOver: boolean): ObservedTurn[] {
    const turn = this.openedAt < this.hiddenBefore ? undefined : this.#open?.toTurn(isOver);
    const start = this.#open?.start;
    if (!turn && isOver && start?.origin && start.origin !== 'user') this.#amend(start, { type: 'unanswered' });
    return turn ? [turn] : [];
  }

  takeClosed(): ObservedTurn[] {
    return this.#closed.splice(0);
  }

  /** Those for the open turn wait until it is stored too, which `withOpen` says. */
  takeAmendments(withOpen: boolean): Amendment[] {
    const due = [...this.#amendments].filter(([, { key }]) => withOpen || key !== this.#open?.start.key);
    for (const [name] of due) this.#amendments.delete(name);
    return due.map(([, amendment]) => amendment);
  }

  #amend({ key, sessionId }: TurnName, change: Change): void {
    const subject = change.type === 'reverted' ? change.from : key;
    const name = change.type === 'title' && change.by !== 'summary' ? change.by : `${change.type} ${subject}`;
    this.#amendments.delete(name);
    this.#amendments.set(name, { key, sessionId, ...change });
  }

  #placeEarlyTitle(awaited: string, turn: TurnName): void {
    const change = this.#earlyTitles.get(awaited);
    if (change && this.#earlyTitles.delete(awaited)) this.#amend(turn, change);
  }
}
