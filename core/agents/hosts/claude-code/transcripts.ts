import { basename } from 'node:path';
import type { FileTranscripts, RecordReader } from '../../adapter/transcripts.ts';
import { expectStep, expectWord, warnOfWord } from '../../adapter/transcripts-drift.ts';
import type { TurnDraft } from '../../turns/draft.ts';
import { contentText, type Fields, fields, items, numberIn, sum, text } from '../../turns/fields.ts';
import { elementText, withoutElements } from '../../turns/markup.ts';
import type { TurnRecorder } from '../../turns/recorder.ts';
import { toolUse } from '../../turns/tool-use.ts';

const BOOKKEEPING = new Set(
  `system summary progress queue-operation last-prompt mode permission-mode file-history-snapshot custom-title ai-title
   agent-name agent-setting agent-color tag pr-link atis-latch call-started cost-state tools-used api-request
   api-request-blob api-request-route api-request-shape`.split(/\s+/),
);
const NOT_A_PROMPT = /^(?:<(?:local-command-|bash-(?:input|stdout|stderr))|Caveat: The messages below|Warmup$)/;
const REFUSAL = /^(?:The user doesn't want to|\[Request interrupted by user)/;
const ORIGINS = /^(?:human|sdk|task_notification|peer)$/;
const STOP_REASONS =
  /^(?:end_turn|stop_sequence|tool_use|refusal|max_tokens|pause_turn|model_context_window_exceeded)$/;
const PEER_HEADING = 'Another Claude session sent a message:\n';

/** What was delivered, without the host's wrapping. */
function wakeText(content: string): string {
  if (content.startsWith(PEER_HEADING)) {
    const closingAdvice = content.lastIndexOf('\n\n');
    return content.slice(PEER_HEADING.length, closingAdvice > 0 ? closingAdvice : undefined);
  }
  const feedback = elementText(content, 'system-reminder')?.trim() ?? '';
  const heading = /^Stop hook blocking error from command ".*?": /.exec(feedback)?.[0];
  return heading ? feedback.slice(heading.length) : (elementText(content, 'summary') ?? content);
}

function takeResults(turns: TurnRecorder, turn: TurnDraft, line: Fields, results: Fields[]): void {
  const { backgroundTaskId, interrupted, returnCodeInterpretation, stdout, structuredPatch } = fields(
    line.toolUseResult,
  );
  for (const result of results) {
    const id = text(result.tool_use_id);
    if (result.is_error !== true) {
      if (results.length === 1 && (structuredPatch || (stdout && interrupted === false))) expectStep(turns, id);
      // The host reports no error for a command that it moved to the background, or whose exit code it excused.
      turn.result(id, { exitCode: backgroundTaskId || interrupted || returnCodeInterpretation ? null : 0 });
      continue;
    }
    const output = contentText(result.content);
    const exitCode = numberIn(output, /^Exit code (-?\d+)/);
    if (exitCode) expectStep(turns, id);
    turn.result(id, {
      failed: true,
      cancelled: Boolean(line.toolDenialKind) || REFUSAL.test(output),
      exitCode,
      output: elementText(output, 'tool_use_error') ?? output.replace(/^Exit code -?\d+\s*/, ''),
    });
  }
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
  const usage = fields(message.usage);
  const input = sum(usage.input_tokens, usage.cache_creation_input_tokens, usage.cache_read_input_tokens);
  turn.spend(text(message.id ?? line.uuid), input, sum(usage.output_tokens));
  const said = contentText(message.content);
  turn.say(said);
  const calls = items(message.content).filter(({ type }) => type === 'tool_use');
  for (const { id, name, input } of calls) if (!turn.hasCall(text(id))) turn.call(text(id), toolUse(text(name), input));
  if (message.stop_reason === 'refusal') turn.end('failure', 'The model refused to answer.');
  else if (calls.length > 0 || message.stop_reason === 'tool_use') turn.resume();
  else if (message.stop_reason === 'end_turn' || message.stop_reason === 'stop_sequence') turn.end('success');
  // Older versions write each block before the stop reason is known.
  else if (said && !message.stop_reason) turn.mayEnd();
}

function checkWords(turns: TurnRecorder, line: Fields): void {
  const { content, stop_reason } = fields(line.message);
  expectWord(turns, 'turn origin', line.turnOrigin, ORIGINS);
  expectWord(turns, 'stop reason', stop_reason, STOP_REASONS);
  for (const block of items(content)) {
    if (block.input || block.tool_use_id) expectWord(turns, 'block', block.type, /tool_(?:use|result)$/);
  }
}

function reader(turns: TurnRecorder, path: string): RecordReader {
  const name = basename(path, '.jsonl');
  const agentId = /^agent-(.+)/.exec(name)?.[1];

  function takePrompt(line: Fields, content: string): void {
    if (line.isCompactSummary || (!line.turnOrigin && line.isMeta) || NOT_A_PROMPT.test(content)) return;
    const isWake =
      /^(?:task_notification|peer)$/.test(text(line.turnOrigin)) || content.startsWith('<task-notification>');
    const command = content.startsWith('<command-') ? elementText(content, 'command-name') : undefined;
    const typed = withoutElements(content, 'system-reminder', 'ide_opened_file', 'ide_selection');
    if (!line.turnOrigin && !isWake && content && !typed.trim()) return;
    const sessionId = text(line.sessionId) || name;
    const turn = turns.begin({
      key: text(line.uuid) || `${sessionId}:${turns.position}`,
      sessionId,
      agentId,
      cwd: text(line.cwd),
      branch: line.gitBranch === 'HEAD' ? '' : text(line.gitBranch),
      origin: isWake ? 'wake' : undefined,
      // A fork stamps the lines it copies with the id of its own first prompt.
      isCopy: Boolean(line.forkedFrom) || (Boolean(line.turnPromptId) && line.turnPromptId !== line.promptId),
    });
    turn.needsReply = command !== undefined;
    if (command) turn.ask(`${command} ${elementText(content, 'command-args') ?? ''}`);
    else turn.ask(isWake ? wakeText(content) : typed);
  }

  function takeUserLine(line: Fields): void {
    const { content } = fields(line.message);
    const results = items(content).filter(({ type }) => type === 'tool_result');
    if (results.length > 0 && turns.open) takeResults(turns, turns.open, line, results);
    const said = contentText(content);
    if (said.startsWith('[Request interrupted by user')) turns.open?.end('aborted');
    else if (results.length === 0) takePrompt(line, said);
  }

  return (line) => {
    if (line.type === 'attachment') {
      const { type, commandMode = 'prompt', prompt } = fields(line.attachment);
      if (type === 'queued_command' && commandMode === 'prompt') turns.open?.ask(contentText(prompt));
      return true;
    }
    if (line.type !== 'user' && line.type !== 'assistant') {
      if (BOOKKEEPING.has(text(line.type))) return true;
      if (line.uuid && fields(line.message).role) warnOfWord(turns, 'record', line.type);
      return false;
    }
    const { content } = fields(line.message);
    if (typeof content !== 'string' && !Array.isArray(content)) return false;
    // Older versions mixed sub-agents' lines into the session's own file.
    if (line.isSidechain === true && !agentId) return true;
    turns.at(line.timestamp);
    checkWords(turns, line);
    if (line.type === 'user') takeUserLine(line);
    else if (content.length > 0 && !(agentId && !turns.open)) {
      const turn = turns.replying();
      if (turn) takeReply(turn, line);
    }
    return true;
  };
}

export const transcripts: FileTranscripts = {
  kind: 'files',
  layout: {
    folders: /^projects(?:\/[^/]+(?:\/[^/]+(?:\/subagents(?:\/[^/]+){0,2})?)?)?$/,
    files: /^projects\/[^/]+\/(?:[^/]+|[^/]+\/subagents\/(?:.+\/)?agent-[^/]+)\.jsonl$/,
  },
  reader,
};
