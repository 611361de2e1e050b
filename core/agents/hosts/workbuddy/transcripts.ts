import { basename } from 'node:path';
import type { FileTranscripts, RecordReader } from '../../adapter/transcripts.ts';
import { expectStep, expectWord, warnOfWord } from '../../adapter/transcripts-drift.ts';
import type { TurnDraft } from '../../turns/draft.ts';
import { closingExitCode, contentText, type Fields, fields, parseFields, sum, text } from '../../turns/fields.ts';
import { elementText, withoutElements } from '../../turns/markup.ts';
import type { TurnRecorder } from '../../turns/recorder.ts';
import { toolUse } from '../../turns/tool-use.ts';

const BOOKKEEPING = /^(?:reasoning|ai-title|custom-title|topic|file-history-snapshot|summary|session-meta)$/;
const STATES = /^(?:completed|incomplete|in_progress|success|failed|error|cancell?ed|rejected)$/;
/** Summaries quote old prompts, tags and all. */
const NOT_A_PROMPT = /^\s*<(?:cb_summary|conversation_history_summary|task-notification|command-name|local-command-)/;

function promptOf(record: Fields): string {
  const { isCompacted, isSummary } = fields(record.providerData);
  const content = contentText(record.content);
  if (isCompacted || isSummary || NOT_A_PROMPT.test(content)) return '';
  return (elementText(content, 'user_query') ?? withoutElements(content, 'system-reminder')).trim();
}

function takeReply(turn: TurnDraft, record: Fields): void {
  const provider = fields(record.providerData);
  turn.model = text(provider.model) || turn.model;
  const usage = fields(provider.usage ?? fields(record.message).usage);
  const input = sum(usage.inputTokens ?? usage.input_tokens);
  if (input > 0)
    turn.spend(text(provider.messageId ?? record.id), input, sum(usage.outputTokens ?? usage.output_tokens));
  if (record.type === 'function_call') {
    const deferred = record.name === 'DeferExecuteTool' ? parseFields(record.arguments) : undefined;
    turn.call(
      text(record.callId),
      toolUse(text(deferred?.toolName ?? record.name), deferred?.params ?? record.arguments),
    );
  } else if (record.status === 'incomplete') {
    const error = text(fields(provider.error).message);
    turn.end(error === 'Interrupted by user' ? 'aborted' : 'failure', error);
  } else {
    turn.say(contentText(record.content));
    if (!record.status || record.status === 'completed') turn.mayEnd();
  }
}

function takeResult(turns: TurnRecorder, turn: TurnDraft, record: Fields): void {
  const output = contentText(record.output);
  const worked = !/incomplete|fail|error|cancel|reject/.test(text(record.status));
  const isShell = record.name === 'Bash' || record.name === 'PowerShell' || output.startsWith('Command: ');
  const id = text(record.callId);
  if (output.startsWith('Command: ')) expectStep(turns, id);
  turn.result(id, {
    failed: !worked || (!isShell && output.startsWith('Error: ')),
    cancelled:
      !worked && /interrupted by user|cancell?ed|rejected/i.test(`${text(record.status)} ${output.slice(0, 200)}`),
    // PowerShell leaves the line out on success.
    exitCode: isShell ? (closingExitCode(output) ?? (worked && record.name === 'PowerShell' ? 0 : null)) : null,
    output: output
      .slice(output.startsWith('Command: ') ? output.indexOf('\nStdout: ') + 1 : 0)
      .replace(/^(?:Std(?:out|err): (?:\(empty\)\n?)?|Exit Code: .*\n?|Signal: \(none\))/gm, ''),
  });
}

function reader(turns: TurnRecorder, path: string): RecordReader {
  return (record) => {
    turns.at(record.timestamp);
    if (record.role || record.callId) expectWord(turns, 'status', record.status, STATES);
    if (record.type === 'message' && record.role === 'user') {
      const prompt = promptOf(record);
      const sessionId = text(record.sessionId) || basename(path, '.jsonl');
      const key = text(record.id) || `${sessionId}:${turns.position}`;
      if (prompt) turns.begin({ key, sessionId, cwd: text(record.cwd) }).ask(prompt);
    } else if (record.type === 'function_call' || (record.type === 'message' && record.role === 'assistant')) {
      const turn = turns.replying();
      if (turn) takeReply(turn, record);
      // An edit's result does not show what it was.
      if (text(record.arguments).includes('"old_string"')) expectStep(turns, text(record.callId));
    } else if (record.type === 'function_call_result') {
      if (turns.open) takeResult(turns, turns.open, record);
    } else if (record.type === 'turn-metrics') {
      if (turns.open?.seemsDone) turns.open.end('success');
    } else if (!BOOKKEEPING.test(text(record.type))) {
      if (record.type === 'message') expectWord(turns, 'role', record.role, /^(?:system|developer)$/);
      else if (record.role || record.callId) warnOfWord(turns, 'record', record.type);
      return false;
    }
    return true;
  };
}

export const transcripts: FileTranscripts = {
  kind: 'files',
  layout: { folders: /^projects(?:\/[^/]+)?$/, files: /^projects\/[^/]+\/[^/]+\.jsonl$/ },
  reader,
};
