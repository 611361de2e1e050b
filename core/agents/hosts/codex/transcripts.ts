import { basename } from 'node:path';
import { isObject } from '../../../base/system/objects.ts';
import type { FileTranscripts } from '../../adapter/transcripts.ts';
import { expectWord, warnOfWord } from '../../adapter/transcripts-drift.ts';
import type { TurnDraft, TurnStart } from '../../turns/draft.ts';
import { contentText, type Fields, fields, integer, parseFields, sum, text, timeOf } from '../../turns/fields.ts';
import { elementText, withoutElements } from '../../turns/markup.ts';
import { type Stretch, type TurnRecorder, UNKNOWN_FORMAT } from '../../turns/recorder.ts';
import { idsIn, importedSession, revertedStretches, threadName } from './transcripts-home.ts';
import {
  agentPayload,
  askTyped,
  compactionSummary,
  keepNotification,
  type Sender,
  senderOf,
  threadOrigin,
  triggerOrigin,
} from './transcripts-prompts.ts';
import { DirectCalls, SpokenCalls, takeToolItem } from './transcripts-tools.ts';

const LINE_TYPES = /^(?:session_meta|turn_context|event_msg|response_item|compacted|world_state|token_usage_record)$/;
const IMPORTED_TURN = /^external-import-turn-/;
const IMPORT_MARK = '<EXTERNAL SESSION IMPORTED>';
/** An automation's thread begins with its run. What comes later is the user's follow-up. */
const FIRST_TURN_MS = 30_000;

interface OpenTurn {
  draft: TurnDraft;
  /** Empty in rollouts from before turns had ids and edges. */
  id: string;
  direct: DirectCalls;
  spoken: SpokenCalls;
  hasPrompt: boolean;
  /** Whether the model was given something that reads like a prompt. */
  wasAsked: boolean;
  hasReplied: boolean;
  /** Who else wrote before the first reply. They began the turn, unless a prompt follows. */
  sender?: Sender;
}

function askAs(turn: TurnDraft, { origin, words }: Sender): void {
  if (!turn.start.agentId) turn.start.origin ??= origin;
  turn.ask(words);
}

/** If nobody asked, Codex went on by itself. */
function noteReply(open: OpenTurn): void {
  if (!open.hasReplied && !open.hasPrompt && !open.wasAsked)
    askAs(open.draft, open.sender ?? { origin: 'host', words: '' });
  open.hasReplied = true;
}

function sayWithPlan(turn: TurnDraft, message: string): void {
  turn.keep({ kind: 'plan', text: elementText(message, 'proposed_plan') ?? '' });
  turn.say(withoutElements(message, 'proposed_plan', 'oai-mem-citation').replace(IMPORT_MARK, ''));
}

function checkWords(turns: TurnRecorder, event: Fields): void {
  const item = fields(event.item);
  if ('last_agent_message' in event) expectWord(turns, 'event', event.type, /^(?:task|turn)_complete$/);
  else if (event.reason === 'interrupted') expectWord(turns, 'event', event.type, /^turn_aborted$/);
  else if (event.turn_id && 'model_context_window' in event) expectWord(turns, 'event', event.type, /_started$/);
  else if (fields(event.info).last_token_usage) expectWord(turns, 'event', event.type, /^token_count$/);
  else if (event.phase && event.message) expectWord(turns, 'event', event.type, /^agent_message$/);
  if (item.phase) expectWord(turns, 'item', item.type, /^AgentMessage$/);
  if (!item.command && !item.changes && !item.server) return;
  expectWord(turns, 'item', item.type, /^(?:CommandExecution|FileChange|McpToolCall)$/);
  expectWord(turns, 'status', item.status, /^(?:completed|failed|declined|in_progress)$/);
}

class RolloutReader {
  readonly #turns: TurnRecorder;
  readonly #fileId: string;
  readonly #path: string;
  /** The turn's key for each of the user's messages that still stands, since a rollback counts those. */
  readonly #asked: string[] = [];
  #reverted: Stretch[] | undefined;
  #meta: Fields | undefined;
  #open: OpenTurn | undefined;

  constructor(turns: TurnRecorder, path: string) {
    this.#turns = turns;
    this.#path = path;
    this.#fileId = idsIn(path)[0] ?? basename(path);
  }

  take(line: Fields): boolean {
    const { type, payload } = line;
    if (!isObject(payload)) return false;
    if (!LINE_TYPES.test(text(type))) {
      if (payload.cwd || payload.call_id) warnOfWord(this.#turns, 'record', type);
      return false;
    }
    // A later one belongs to the history copied from a parent.
    if (type === 'session_meta') this.#meta ??= payload;
    const ownHistoryStart = integer(this.#meta?.subagent_history_start_ordinal) ?? 0;
    if ((integer(line.ordinal) ?? ownHistoryStart) < ownHistoryStart) return true;
    this.#turns.at(line.timestamp);
    if (type === 'turn_context') this.#takeContext(payload);
    else if (type === 'event_msg') this.#takeEvent(payload, line);
    else if (type === 'compacted')
      this.#open?.draft.keep({ kind: 'summary', text: compactionSummary(text(payload.message)) });
    else if (type === 'response_item') this.#takeResponseItem(payload, line);
    return true;
  }

  get #threadId(): string {
    return text(this.#meta?.id) || this.#fileId;
  }

  #begin(id: string, key: string, line: Fields): OpenTurn {
    const meta = fields(this.#meta);
    const threadId = this.#threadId;
    const spawn = fields(fields(fields(meta.source).subagent).thread_spawn);
    const origin = threadOrigin(meta);
    const isSubagent = meta.thread_source === 'subagent' || 'subagent' in fields(meta.source) || origin === 'internal';
    const sessionId =
      (isSubagent && text(meta.session_id ?? meta.parent_thread_id ?? spawn.parent_thread_id)) || threadId;
    const trigger = text(fields(fields(line.payload).turn_attribution).turn_trigger);
    const isFirst = (timeOf(line.timestamp) ?? 0) - (timeOf(meta.timestamp) ?? 0) < FIRST_TURN_MS;
    const draft = this.#turns.begin({
      key,
      sessionId,
      agentId: isSubagent ? threadId : undefined,
      cwd: text(meta.cwd),
      branch: text(fields(meta.git).branch),
      repositoryUrl: text(fields(meta.git).repository_url),
      origin: origin ?? (isSubagent ? undefined : triggerOrigin(trigger || (isFirst ? text(meta.thread_source) : ''))),
      headless: trigger ? trigger === 'exec' : meta.source === 'exec' || meta.originator === 'codex_exec',
      // Both ids begin with their time, so a turn older than its thread came from the thread it was forked from.
      isCopy: Boolean(meta.forked_from_id) && id < threadId,
      // Every imported thread numbers its turns alike. A fork of one repeats them.
      ...(IMPORTED_TURN.test(id) && this.#imported(key, text(meta.forked_from_id) || threadId)),
    });
    this.#reverted ??= revertedStretches(this.#path);
    if (!isSubagent) for (const stretch of this.#reverted) this.#turns.undoDuring(sessionId, stretch);
    const calls = { direct: new DirectCalls(draft), spoken: new SpokenCalls(draft) };
    this.#open = { draft, id, ...calls, hasPrompt: false, wasAsked: false, hasReplied: false };
    return this.#open;
  }

  #imported(key: string, threadId: string): Partial<TurnStart> {
    const importedFrom = importedSession(this.#path, threadId);
    return { key: `${threadId}:${key}`, formerKey: key, importedFrom, isCopy: threadId !== this.#threadId };
  }

  #takeContext(context: Fields): void {
    const open = this.#open;
    if (!open || open.draft.hasEnded || open.draft.seemsDone) return;
    open.draft.model = text(context.model);
    const { start } = open.draft;
    // The origin was noted for the folder in which the thread began.
    if (text(context.cwd) && context.cwd !== start.cwd) Object.assign(start, { cwd: context.cwd, repositoryUrl: '' });
  }

  #ask(message: string, line: Fields): void {
    let open = this.#open;
    if (!open?.id || open.draft.hasEnded) {
      open = this.#begin('', `${text(line.timestamp) || this.#fileId}:${message}`, line);
    }
    const sender = senderOf(message.trim());
    if (!sender) askTyped(open.draft, message.trim());
    else if (!open.hasPrompt && !open.hasReplied) askAs(open.draft, sender);
    else if (sender.origin === 'teammate') open.draft.keep({ kind: 'report', text: sender.words });
    if (sender) keepNotification(open.draft, message);
    open.hasPrompt = true;
    this.#asked.push(open.draft.start.key);
  }

  #rollBack(count: number): void {
    if (count > this.#asked.length) this.#turns.readFromStart();
    const dropped = count > 0 ? this.#asked.splice(-count) : [];
    // A turn that lost only a message typed meanwhile stands.
    const first = dropped.find((key) => key !== this.#asked.at(-1));
    if (first) this.#turns.undoFrom(first);
  }

  #takeTitle(title: string): void {
    if (!this.#open?.draft.start.agentId) this.#turns.title(title);
  }

  #takeEvent(event: Fields, line: Fields): void {
    checkWords(this.#turns, event);
    const turnId = text(event.turn_id);
    if (event.type === 'task_started' || event.type === 'turn_started') {
      const position = `${this.#fileId}:${this.#turns.position}`;
      // Early versions numbered turns within a session.
      this.#begin(turnId || position, turnId.length > 12 ? turnId : `${position}:${turnId}`, line);
      return;
    }
    const item = event.type === 'item_completed' ? fields(event.item) : undefined;
    if (event.type === 'user_message') this.#ask(text(event.message), line);
    else if (item?.type === 'UserMessage') this.#ask(contentText(item.content), line);
    else if (event.type === 'agent_message') this.#say(text(event.message), event.phase);
    else if (item?.type === 'AgentMessage') this.#say(contentText(item.content), item.phase);
    else if (event.type === 'thread_rolled_back') this.#rollBack(sum(event.num_turns));
    else if (event.type === 'thread_name_updated') this.#takeTitle(text(event.thread_name));
    const open = this.#open;
    if (!open || (turnId && open.id && turnId !== open.id)) return;
    if (item?.type === 'Plan') open.draft.keep({ kind: 'plan', text: text(item.text) });
    else if (item) takeToolItem(open.draft, item);
    else if (event.type === 'turn_aborted') open.draft.end('aborted');
    else if (event.type === 'task_complete' || event.type === 'turn_complete') this.#complete(open, event);
    // A count that comes before the turn's first reply repeats the last of the turn before.
    else if (event.type === 'token_count' && open.hasReplied) {
      const { total_token_usage: total, last_token_usage: last } = fields(event.info);
      const { input_tokens, output_tokens } = fields(last);
      open.draft.spend(`${integer(fields(total).total_tokens)}`, sum(input_tokens), sum(output_tokens));
    }
  }

  #say(message: string, phase: unknown): void {
    const turn = this.#turns.replying();
    if (!turn || !this.#open) return;
    noteReply(this.#open);
    sayWithPlan(turn, message);
    if (!this.#open.id) turn.mayEnd();
    else if (phase === 'final_answer') turn.conclude();
  }

  #complete(open: OpenTurn, event: Fields): void {
    const { draft, hasPrompt, wasAsked } = open;
    if (wasAsked && !hasPrompt) this.#turns.warning = UNKNOWN_FORMAT;
    const answer = text(event.last_agent_message);
    if (answer) noteReply(open);
    else if (!hasPrompt && draft.has('summary')) askAs(draft, { origin: 'host', words: '' });
    sayWithPlan(draft, answer);
    this.#takeTitle(threadName(this.#path, this.#threadId));
    const error = text(fields(event.error).message ?? event.error);
    // The legacy format tells of a provider's error only by the missing answer.
    const isOtherWork = draft.has('plan') || (!hasPrompt && draft.has('summary')) || 'importedFrom' in draft.start;
    const mustAnswer = this.#meta?.history_mode !== 'paginated' && !isOtherWork;
    const failed = Boolean(event.error) || (!answer && mustAnswer);
    draft.end(failed ? 'failure' : 'success', text(fields(parseFields(error)?.error).message) || error);
  }

  #takeResponseItem(item: Fields, line: Fields): void {
    const open = this.#open;
    const type = text(item.type);
    if (item.call_id) expectWord(this.#turns, 'item', type, /_(?:call|output)$/);
    if (item.role === 'assistant') this.#turns.replying();
    if (!open || open.draft.hasEnded) return;
    const hasItems = this.#meta?.history_mode === 'paginated' || 'ordinal' in line;
    if (type.endsWith('_call')) {
      noteReply(open);
      open.draft.callsMade++;
      if (hasItems) open.spoken.call(item);
      else if (item.call_id) open.direct.call(item);
    } else if (type.endsWith('_call_output')) (hasItems ? open.spoken : open.direct).output(item);
    else if (type === 'message' && item.role === 'user') {
      const message = contentText(item.content).trim();
      const sender = senderOf(message);
      open.sender ??= sender;
      if (sender) keepNotification(open.draft, message);
      else open.wasAsked ||= /^[^<#]/.test(message);
    } else if (type === 'agent_message') this.#takeAgentMessage(open, item, line);
  }

  #takeAgentMessage({ draft, hasPrompt }: OpenTurn, { author, content }: Fields, line: Fields): void {
    const payload = agentPayload(content);
    if (draft.start.agentId && !hasPrompt)
      this.#ask(payload || contentText(content).replace(/\nPayload:\n$/, ''), line);
    else draft.keep({ kind: 'report', about: text(author), text: payload });
  }
}

export const transcripts: FileTranscripts = {
  kind: 'files',
  layout: {
    folders: /^(?:archived_)?sessions(?:\/[^/]+){0,3}$/,
    files: /^(?:archived_)?sessions\/.+\.jsonl(?:\.zst)?$/,
  },
  reader(turns, path) {
    const reader = new RolloutReader(turns, path);
    return (line) => reader.take(line);
  },
};
