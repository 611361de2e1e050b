import { basename } from 'node:path';
import { isObject } from '../../../base/system/objects.ts';
import type { FileTranscripts } from '../../adapter/transcripts.ts';
import { expectWord, warnOfWord } from '../../adapter/transcripts-drift.ts';
import type { TurnDraft } from '../../turns/draft.ts';
import { contentText, type Fields, fields, integer, items, parseFields, sum, text } from '../../turns/fields.ts';
import { type TurnRecorder, UNKNOWN_FORMAT } from '../../turns/recorder.ts';
import { DirectCalls, takeToolItem } from './transcripts-tools.ts';

const LINE_TYPES = /^(?:session_meta|turn_context|event_msg|response_item|compacted|world_state|token_usage_record)$/;
const EDITOR_REQUEST = '## My request for Codex:\n';

interface OpenTurn {
  draft: TurnDraft;
  /** Empty in rollouts from before turns had ids and edges. */
  id: string;
  direct: DirectCalls;
  hasPrompt: boolean;
  /** Whether the model was given something that reads like a prompt. */
  wasAsked: boolean;
  hasReplied: boolean;
}

/** The editor extension puts the open files before what was typed. */
function typedText(message: string): string {
  const at = message.startsWith('# ') ? message.indexOf(EDITOR_REQUEST) : -1;
  return at < 0 ? message : message.slice(at + EDITOR_REQUEST.length);
}

/** A real provider encrypts the task, which leaves only its heading to keep. */
function delegatedTask(content: unknown): string {
  const task = text(items(content).find(({ type }) => type === 'encrypted_content')?.encrypted_content);
  return task.includes(' ') ? task : contentText(content).replace(/\nPayload:\n$/, '');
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
  #meta: Fields | undefined;
  #open: OpenTurn | undefined;

  constructor(turns: TurnRecorder, path: string) {
    this.#turns = turns;
    this.#fileId = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/.exec(basename(path))?.[0] ?? basename(path);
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
    else if (type === 'response_item') this.#takeResponseItem(payload, line);
    return true;
  }

  #begin(id: string, key: string): OpenTurn {
    const meta = fields(this.#meta);
    const threadId = text(meta.id) || this.#fileId;
    const spawn = fields(fields(fields(meta.source).subagent).thread_spawn);
    const isSubagent = meta.thread_source === 'subagent' || 'subagent' in fields(meta.source);
    const draft = this.#turns.begin({
      key,
      sessionId: (isSubagent && text(meta.session_id ?? spawn.parent_thread_id)) || threadId,
      agentId: isSubagent ? threadId : undefined,
      cwd: text(meta.cwd),
      branch: text(fields(meta.git).branch),
      repositoryUrl: text(fields(meta.git).repository_url),
      // Both ids begin with their time, so a turn older than its thread came from the thread it was forked from.
      isCopy: Boolean(meta.forked_from_id) && id < threadId,
    });
    this.#open = { draft, id, direct: new DirectCalls(draft), hasPrompt: false, wasAsked: false, hasReplied: false };
    return this.#open;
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
      open = this.#begin('', `${text(line.timestamp) || this.#fileId}:${message}`);
    }
    open.hasPrompt = true;
    open.draft.ask(typedText(message));
  }

  #takeEvent(event: Fields, line: Fields): void {
    checkWords(this.#turns, event);
    const turnId = text(event.turn_id);
    if (event.type === 'task_started' || event.type === 'turn_started') {
      const position = `${this.#fileId}:${this.#turns.position}`;
      // Early versions numbered turns within a session.
      const { draft } = this.#begin(turnId || position, turnId.length > 12 ? turnId : `${position}:${turnId}`);
      if (fields(event.turn_attribution).turn_trigger === 'queue') draft.start.origin = 'wake';
      return;
    }
    const item = event.type === 'item_completed' ? fields(event.item) : undefined;
    if (event.type === 'user_message') this.#ask(text(event.message), line);
    else if (item?.type === 'UserMessage') this.#ask(contentText(item.content), line);
    else if (event.type === 'agent_message') this.#say(text(event.message));
    else if (item?.type === 'AgentMessage') this.#say(contentText(item.content));
    const open = this.#open;
    if (!open || (turnId && open.id && turnId !== open.id)) return;
    if (item) takeToolItem(open.draft, item);
    else if (event.type === 'turn_aborted') open.draft.end('aborted');
    else if (event.type === 'task_complete' || event.type === 'turn_complete') this.#complete(open, event);
    // A count that comes before the turn's first reply repeats the last of the turn before.
    else if (event.type === 'token_count' && open.hasReplied) {
      const { total_token_usage: total, last_token_usage: last } = fields(event.info);
      const { input_tokens, output_tokens } = fields(last);
      open.draft.spend(`${integer(fields(total).total_tokens)}`, sum(input_tokens), sum(output_tokens));
    }
  }

  #say(message: string): void {
    const turn = this.#turns.replying();
    if (!turn || !this.#open) return;
    this.#open.hasReplied = true;
    turn.say(message);
    if (!this.#open.id) turn.mayEnd();
  }

  #complete({ draft, hasPrompt, wasAsked }: OpenTurn, event: Fields): void {
    if (wasAsked && !hasPrompt) this.#turns.warning = UNKNOWN_FORMAT;
    const answer = text(event.last_agent_message);
    draft.say(answer);
    const error = text(fields(event.error).message ?? event.error);
    // The legacy format tells of a provider's error only by the missing answer.
    const failed = Boolean(event.error) || (!answer && this.#meta?.history_mode !== 'paginated');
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
      open.hasReplied = true;
      open.draft.callsMade++;
      if (!hasItems && item.call_id) open.direct.call(item);
    } else if (type.endsWith('_call_output') && !hasItems) open.direct.output(item);
    else if (type === 'message' && item.role === 'user') open.wasAsked ||= /^[^<#]/.test(contentText(item.content));
    else if (type === 'agent_message' && open.draft.start.agentId && !open.hasPrompt) {
      this.#ask(delegatedTask(item.content), line);
    }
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
