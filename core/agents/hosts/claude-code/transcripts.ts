import { basename } from 'node:path';
import type { Origin } from '../../../contract/turns.ts';
import {
  askPrompt,
  compactionSummary,
  KNOWN_SENDERS,
  keepReports,
  originOf,
  withoutWrappers,
} from '../../adapter/claude-prompts.ts';
import type { FileTranscripts } from '../../adapter/transcripts.ts';
import { expectStep, expectWord, warnOfWord } from '../../adapter/transcripts-drift.ts';
import type { TurnDraft } from '../../turns/draft.ts';
import { contentText, type Fields, fields, items, numberIn, sum, text } from '../../turns/fields.ts';
import { elementText } from '../../turns/markup.ts';
import type { TurnRecorder } from '../../turns/recorder.ts';
import { toolUse } from '../../turns/tool-use.ts';
import { MessageQueue } from './transcripts-queue.ts';

const BOOKKEEPING = new Set(
  `system summary progress queue-operation last-prompt mode permission-mode file-history-snapshot custom-title ai-title
   agent-name agent-setting agent-color tag pr-link atis-latch call-started cost-state tools-used api-request
   api-request-blob api-request-route api-request-shape`.split(/\s+/),
);
const NOT_A_PROMPT = /^(?:<(?:local-command-|bash-(?:input|stdout|stderr))|Caveat: The messages below|Warmup$)/;
const REFUSAL = /^(?:The user doesn't want to|\[Request interrupted by user|Permission for this tool use was denied)/;
const INTERRUPTION = /^\[Request interrupted by user[^\]]*\]?/;
/** The host's own errands, which it files as sub-agents. */
const INTERNAL_AGENT = /^a?(?:prompt_suggestion|compact)-/;
const HEADLESS = /^sdk|^mcp$|github-action$/;
const STOP_REASONS =
  /^(?:end_turn|stop_sequence|tool_use|refusal|max_tokens|pause_turn|model_context_window_exceeded)$/;

function takeResults(turns: TurnRecorder, turn: TurnDraft, line: Fields, results: Fields[]): void {
  const { backgroundTaskId, interrupted, returnCodeInterpretation, stdout, structuredPatch } = fields(
    line.toolUseResult,
  );
  for (const result of results) {
    const id = text(result.tool_use_id);
    if (result.is_error !== true) {
      if (results.length === 1 && (structuredPatch || (stdout && interrupted === false))) expectStep(turns, id);
      // The host reports no error for a command that it moved to the background, or whose exit code it excused.
      const exitCode = backgroundTaskId || interrupted || returnCodeInterpretation ? null : 0;
      turn.result(id, { exitCode, output: contentText(result.content), details: line.toolUseResult });
      continue;
    }
    const output = contentText(result.content);
    const exitCode = numberIn(output, /^Exit code (-?\d+)/);
    const cancelled = Boolean(line.toolDenialKind) || REFUSAL.test(output);
    if (exitCode) expectStep(turns, id);
    turn.result(id, {
      failed: true,
      cancelled,
      exitCode,
      output: elementText(output, 'tool_use_error') ?? output.replace(/^Exit code -?\d+\s*/, ''),
    });
  }
}

function takeUsage(turn: TurnDraft, line: Fields): void {
  const message = fields(line.message);
  const usage = fields(message.usage);
  // The totals cover the model's own rounds, and leave out an adviser's and a compaction's.
  const parts = [usage, ...items(usage.iterations).filter(({ type }) => /^(?:advisor|compaction)/.test(text(type)))];
  const input = parts.flatMap((part) => [
    part.input_tokens,
    part.cache_creation_input_tokens,
    part.cache_read_input_tokens,
  ]);
  turn.spend(text(message.id ?? line.uuid), sum(...input), sum(...parts.map((part) => part.output_tokens)));
}

function takeReply(turn: TurnDraft, line: Fields): void {
  const message = fields(line.message);
  if (line.isApiErrorMessage === true) {
    turn.end('failure', contentText(message.content));
    return;
  }
  if (message.model === '<synthetic>') return;
  if (line.requestSessionId && line.requestSessionId !== line.sessionId) turn.start.isCopy = true;
  turn.model = text(message.model);
  takeUsage(turn, line);
  const said = contentText(message.content);
  turn.say(said);
  const calls = items(message.content).filter(({ type }) => type === 'tool_use');
  for (const { id, name, input } of calls.filter((call) => !turn.hasCall(text(call.id)))) {
    turn.call(text(id), { folder: text(line.cwd) || undefined, ...toolUse(text(name), input) });
  }
  for (const { type, content } of items(message.content)) {
    if (type === 'advisor_tool_result') turn.keep({ kind: 'report', about: 'Adviser', text: contentText(content) });
  }
  if (message.stop_reason === 'refusal') turn.end('failure', 'The model refused to answer.');
  else if (calls.length > 0 || message.stop_reason === 'tool_use') turn.resume();
  else if (message.stop_reason === 'end_turn' || message.stop_reason === 'stop_sequence') turn.end('success');
  // Older versions write each block before the stop reason is known.
  else if (said && !message.stop_reason) turn.mayEnd();
}

function checkWords(turns: TurnRecorder, line: Fields): void {
  const { content, stop_reason } = fields(line.message);
  expectWord(turns, 'turn origin', line.turnOrigin, KNOWN_SENDERS);
  expectWord(turns, 'stop reason', stop_reason, STOP_REASONS);
  for (const block of items(content)) {
    if (block.input || block.tool_use_id) expectWord(turns, 'block', block.type, /tool_(?:use|result)$/);
  }
}

/**
 * Only what the user sends can start a branch. The agent's lines and its tools' results hang off one another in any
 * order when calls run side by side, and a compaction starts a new root.
 */
function parentOf(line: Fields, hasSeenLink: boolean): string | null | undefined {
  const isWork =
    line.type === 'assistant' ||
    line.type === 'progress' ||
    line.isCompactSummary ||
    line.subtype === 'compact_boundary' ||
    items(fields(line.message).content).some(({ type }) => type === 'tool_result');
  if (isWork) return undefined;
  return line.parentUuid === null && hasSeenLink ? null : text(line.parentUuid) || undefined;
}

class SessionReader {
  readonly #turns: TurnRecorder;
  readonly #name: string;
  readonly #agentId: string | undefined;
  readonly #queue = new MessageQueue();
  #hasSeenLink = false;
  /** Set from the notice that a timer fired until its prompt. */
  #isTickDue = false;
  /** Set when the open turn is a command that the host answered by itself. */
  #isLocalCommand = false;

  constructor(turns: TurnRecorder, path: string) {
    this.#turns = turns;
    this.#name = basename(path, '.jsonl');
    this.#agentId = /^agent-(.+)/.exec(this.#name)?.[1];
  }

  take(line: Fields): boolean {
    const turns = this.#turns;
    const isMessage = line.type === 'user' || line.type === 'assistant';
    const { content } = fields(line.message);
    const size = typeof content === 'string' || Array.isArray(content) ? content.length : undefined;
    if (isMessage && size === undefined) return false;
    // Older versions mixed sub-agents' lines into the session's own file.
    if (isMessage && line.isSidechain === true && !this.#agentId) {
      if (line.type === 'assistant' && turns.open) takeUsage(turns.open, line);
      return true;
    }
    this.#hasSeenLink ||= Boolean(line.parentUuid);
    if ((isMessage || line.uuid) && !turns.link(text(line.uuid), parentOf(line, this.#hasSeenLink))) return true;
    if (!isMessage) return this.#takeOther(line);
    turns.at(line.timestamp);
    checkWords(turns, line);
    if (line.type === 'user') this.#takeUserLine(line);
    else if (size && !(this.#agentId && !turns.open)) {
      const turn = turns.replying();
      if (!turn) return true;
      this.#queue.replied(turn);
      takeReply(turn, line);
    }
    return true;
  }

  #takeOther(line: Fields): boolean {
    const turns = this.#turns;
    const attachment = fields(line.attachment);
    if (attachment.type === 'queued_command') this.#queue.attached(turns.open, attachment);
    else if (line.type === 'queue-operation' && turns.open) this.#queue.operate(line);
    else if (line.type === 'summary') turns.titleAt(text(line.leafUuid), text(line.summary));
    else if (line.type === 'ai-title') turns.title(text(line.aiTitle));
    else if (line.type === 'custom-title') turns.title(text(line.customTitle), 'user');
    else if (line.subtype === 'scheduled_task_fire') this.#isTickDue = true;
    if (line.type === 'attachment' || BOOKKEEPING.has(text(line.type))) return true;
    if (line.uuid && fields(line.message).role) warnOfWord(turns, 'record', line.type);
    return false;
  }

  #takeUserLine(line: Fields): void {
    const turn = this.#turns.open;
    const { content } = fields(line.message);
    const results = items(content).filter(({ type }) => type === 'tool_result');
    const whole = contentText(content);
    const said = whole.replace(INTERRUPTION, '');
    if (results.length > 0 && turn) {
      takeResults(this.#turns, turn, line, results);
      // The user can add words to an approval. The host's own are tagged, bracketed or say that a tool was loaded.
      const words = withoutWrappers(said).trim();
      if (!line.isMeta && !/^(?:[<[]|Tool loaded)/.test(words)) turn.keep({ kind: 'feedback', text: words });
    }
    if (said !== whole) turn?.end('aborted');
    if (results.length > 0 || (said !== whole && !said.trim())) return;
    if (line.isCompactSummary) this.#takeSummary(line, said);
    else this.#takePrompt(line, said);
  }

  #takeSummary(line: Fields, content: string): void {
    const turn = (!this.#isLocalCommand && this.#turns.open) || this.#begin(line, 'host');
    turn.keep({ kind: 'summary', text: compactionSummary(content) });
  }

  #takePrompt(line: Fields, content: string): void {
    const origin = this.#isTickDue && line.turnOrigin !== 'human' ? 'schedule' : originOf(line, content);
    const { open } = this.#turns;
    this.#isTickDue = false;
    this.#queue.prompted(content);
    this.#isLocalCommand ||= content.startsWith('<local-command-std') && open?.needsReply === true && !open.hasReply;
    if (NOT_A_PROMPT.test(content)) return;
    // A skill's body, a hook's feedback or a notice, after which the open turn goes on.
    if (line.isMeta && !line.turnOrigin && origin !== 'schedule') {
      if (open) keepReports(open, origin, content);
      return;
    }
    if (!line.turnOrigin && origin !== 'wake' && content && !withoutWrappers(content).trim()) return;
    askPrompt(this.#begin(line, origin), origin, content);
  }

  #begin(line: Fields, origin: Origin): TurnDraft {
    const agentId = this.#agentId;
    const sessionId = text(line.sessionId) || this.#name;
    this.#isLocalCommand = false;
    return this.#turns.begin({
      key: text(line.uuid) || `${sessionId}:${this.#turns.position}`,
      sessionId,
      agentId,
      cwd: text(line.cwd),
      branch: line.gitBranch === 'HEAD' ? '' : text(line.gitBranch),
      origin: INTERNAL_AGENT.test(agentId ?? '') ? 'internal' : origin === 'user' ? undefined : origin,
      headless: HEADLESS.test(text(line.entrypoint ?? line.turnOrigin)) && line.turnOrigin !== 'human',
      // A fork stamps the lines it copies with the id of its own first prompt.
      isCopy: Boolean(line.forkedFrom) || (Boolean(line.turnPromptId) && line.turnPromptId !== line.promptId),
    });
  }
}

export const transcripts: FileTranscripts = {
  kind: 'files',
  layout: {
    folders: /^projects(?:\/[^/]+(?:\/[^/]+(?:\/subagents(?:\/[^/]+){0,2})?)?)?$/,
    files: /^projects\/[^/]+\/(?:[^/]+|[^/]+\/subagents\/(?:.+\/)?agent-[^/]+)\.jsonl$/,
  },
  reader(turns, path) {
    const reader = new SessionReader(turns, path);
    return (line) => reader.take(line);
  },
};
