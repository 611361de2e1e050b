import { basename, dirname, join } from 'node:path';
import { ConfigDocument } from '../../../base/config-files/document.ts';
import { yaml } from '../../../base/config-files/yaml.ts';
import type { Origin } from '../../../contract/turns.ts';
import { sideFile } from '../../adapter/side-file.ts';
import type { FileTranscripts } from '../../adapter/transcripts.ts';
import { expectStep, warnOfWord } from '../../adapter/transcripts-drift.ts';
import type { TurnDraft } from '../../turns/draft.ts';
import { type Fields, fields, items, sum, text, timeOf } from '../../turns/fields.ts';
import { withoutElements } from '../../turns/markup.ts';
import type { TurnRecorder } from '../../turns/recorder.ts';
import { Calls } from './transcripts-tools.ts';

/** The session's name, and the folder and branch that it is in now. */
const workspaceIn = sideFile((content) => fields(new ConfigDocument('workspace.yaml', yaml, content).get([])));

function originOf(source: string): Origin | undefined {
  if (!source || /^(?:user|command)/.test(source)) return undefined;
  if (source.startsWith('schedule')) return 'schedule';
  return source.startsWith('agent') ? 'wake' : 'host';
}

/** The type that an event's fields show it to have, for the few that make up a turn. */
function apparentType(data: Fields): string | undefined {
  if (data.copilotVersion && data.startTime) return 'session.start';
  if (data.transformedContent && data.content) return 'user.message';
  if (data.toolRequests && data.messageId) return 'assistant.message';
  return data.toolCallId && data.toolTelemetry ? 'tool.execution_complete' : undefined;
}

class SessionReader {
  readonly #turns: TurnRecorder;
  readonly #folder: string;
  /** What each sub-agent was asked to do, by its id. */
  readonly #tasks = new Map<string, string>();
  /** What hooks have told the agent to go on with. Each comes back, perhaps a turn later, like a queued prompt. */
  readonly #hookMessages = new Set<string>();
  #context: Fields = {};
  #startedAt = 0;
  #calls: Calls | undefined;
  #hasMoved = false;

  constructor(turns: TurnRecorder, path: string) {
    this.#turns = turns;
    this.#folder = dirname(path);
  }

  take({ type, data: given, id, timestamp, agentId }: Fields): boolean {
    if (typeof type !== 'string' || !given) return false;
    const [turns, data] = [this.#turns, fields(given)];
    if ((apparentType(data) ?? type) !== type) warnOfWord(turns, 'event', type);
    // The move may lie before the turn at which this reading resumed.
    if (this.#hasMoved) turns.readFromStart();
    turns.at(timestamp);
    const time = timeOf(timestamp) ?? 0;
    if (agentId || data.parentToolCallId) this.#takeSubagent(type, data, text(id), text(agentId));
    else if (type === 'user.message') this.#takePrompt(data, text(id), time);
    else if (type === 'system.notification') this.#takeNotification(data, text(id), time);
    else if (type === 'session.start') this.#takeStart(data);
    else if (type === 'session.resume') this.#context = fields(data.context ?? this.#context);
    else if (type === 'session.context_changed') this.#context = data;
    else if (type === 'session.info' && data.infoType === 'rewind') this.#takeRewind(time);
    else {
      const turn = type === 'assistant.message' ? turns.replying() : turns.open;
      if (turn) this.#takeWork(turn, type, data, text(id));
      if (turn) this.#takeCourse(turn, type, data);
    }
    if (/^(?:assistant\.turn_end|session\.shutdown)$/.test(type)) this.#takeTitle();
    return true;
  }

  get #workspace(): Fields {
    return workspaceIn(join(this.#folder, 'workspace.yaml'));
  }

  #takeStart({ context, startTime }: Fields): void {
    this.#context = fields(context);
    this.#startedAt = timeOf(startTime) ?? 0;
    const { cwd, branch } = this.#workspace;
    this.#hasMoved = cwd !== undefined && (cwd !== this.#context.cwd || branch !== this.#context.branch);
  }

  #takeTitle(): void {
    const { name, summary, user_named } = this.#workspace;
    this.#turns.title(text(name ?? summary), user_named === true ? 'user' : 'host');
  }

  /** It cuts what was taken back out of the file, and leaves this notice. */
  #takeRewind(until: number): void {
    this.#turns.undoDuring(basename(this.#folder), { from: (this.#turns.open?.lastActiveAt ?? 0) + 1, until });
  }

  #begin(key: string, time: number, origin: Origin | undefined): TurnDraft {
    const turn = this.#turns.begin({
      key,
      sessionId: basename(this.#folder),
      cwd: text(this.#context.cwd) || undefined,
      branch: text(this.#context.branch) || undefined,
      origin,
      isCopy: time < this.#startedAt,
    });
    turn.needsReply = origin !== undefined;
    this.#calls = new Calls(turn);
    return turn;
  }

  #isFromHook(message: string): boolean {
    const turns = this.#turns;
    // Had it begun a turn when it was first read, this reading would have resumed there.
    const wasPartOfTurn = turns.open !== undefined && turns.position < turns.unreadFrom;
    if (this.#hookMessages.delete(message.trim()) || wasPartOfTurn) return true;
    turns.readFromStart();
    return false;
  }

  #takePrompt({ content, source, delivery, isAutopilotContinuation }: Fields, id: string, time: number): void {
    const open = this.#turns.open;
    const typed = withoutElements(text(content), 'system_reminder', 'skill-context');
    const origin = originOf(text(source));
    const isFromHook = delivery === 'queued' && this.#isFromHook(text(content));
    if (open && (isFromHook || isAutopilotContinuation)) open.resume();
    else if (open && !open.hasEnded && (delivery === 'steering' || origin === 'host')) open.ask(origin ? '' : typed);
    else this.#begin(id, time, origin).ask(typed);
  }

  /** The end of something in the background starts a turn if the agent is idle. */
  #takeNotification({ content }: Fields, id: string, time: number): void {
    if (this.#turns.open && !this.#turns.open.hasEnded) return;
    this.#begin(id, time, 'wake').ask(text(content).replace(/<\/?system_notification>/g, ''));
  }

  /** Sub-agents write between the session's own events, several at once, so their work counts as the turn's. */
  #takeSubagent(type: string, data: Fields, id: string, agentId: string): void {
    const turn = this.#turns.open;
    if (type === 'subagent.started') this.#tasks.set(agentId, text(data.agentDescription));
    if (!turn) return;
    const { outcome } = turn;
    this.#takeWork(turn, type, data, id);
    if (type === 'assistant.message' && items(data.toolRequests).length === 0) {
      turn.keep({ kind: 'report', about: this.#tasks.get(agentId), text: text(data.content) });
    }
    // One in the background goes on after the turn has ended.
    if (turn.outcome !== outcome) turn.end(outcome);
  }

  #takeWork(turn: TurnDraft, type: string, data: Fields, id: string): void {
    if (type === 'assistant.message') for (const request of items(data.toolRequests)) this.#calls?.request(request);
    else if (type === 'tool.execution_complete') this.#calls?.complete(data);
    else if (type === 'tool.execution_start' && data.shellToolInfo) expectStep(this.#turns, text(data.toolCallId));
    else if (type === 'session.usage_record') {
      const { inputTokens, outputTokens } = fields(data.usage);
      turn.spend(id, sum(inputTokens), sum(outputTokens));
    } else if (type === 'permission.completed' || type === 'human_response.recorded') {
      const { feedback, planContent, approved } = fields(data.result ?? data.response);
      turn.keep({ kind: 'plan', text: text(planContent), ...(approved === false && { refused: true }) });
      turn.keep({ kind: 'feedback', about: turn.useOf(text(data.toolCallId))?.name, text: text(feedback) });
    }
  }

  /** What the agent says, and how its turn ends. Copilot calls each request to the model a turn. */
  #takeCourse(turn: TurnDraft, type: string, data: Fields): void {
    if (type === 'assistant.message') {
      turn.model = text(data.model) || turn.model;
      turn.say(text(data.content));
      if (items(data.toolRequests).length === 0) turn.mayEnd();
      else turn.resume();
    } else if (type === 'assistant.turn_end' && turn.seemsDone) turn.end('success');
    else if (type === 'session.task_complete' && data.success !== false) {
      turn.say(text(data.summary));
      turn.end('success');
    } else if (type === 'abort' && !turn.hasEnded) turn.end('aborted');
    else if (type === 'session.error' && !turn.hasEnded) turn.end('failure', text(data.message));
    else if (type === 'session.compaction_complete') turn.keep({ kind: 'summary', text: text(data.summaryContent) });
    else if (type === 'hook.end' && fields(data.output).decision === 'block') {
      this.#hookMessages.add(text(fields(data.output).reason).trim());
    }
  }
}

export const transcripts: FileTranscripts = {
  kind: 'files',
  layout: { folders: /^session-state(?:\/[^/]+)?$/, files: /^session-state\/[^/]+\/events\.jsonl$/ },
  reader(turns, path) {
    const reader = new SessionReader(turns, path);
    return (record) => reader.take(record);
  },
};
