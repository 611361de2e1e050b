import { basename, dirname } from 'node:path';
import { askPrompt, askTyped, keepReports, originOf, withoutWrappers } from '../../adapter/claude-prompts.ts';
import type { FileTranscripts, RecordReader } from '../../adapter/transcripts.ts';
import { expectStep, expectWord, warnOfWord } from '../../adapter/transcripts-drift.ts';
import type { TurnDraft, TurnStart } from '../../turns/draft.ts';
import { closingExitCode, contentText, type Fields, fields, parseFields, sum, text } from '../../turns/fields.ts';
import { elementText } from '../../turns/markup.ts';
import type { TurnRecorder } from '../../turns/recorder.ts';
import { toolUse } from '../../turns/tool-use.ts';

const BOOKKEEPING = /^(?:reasoning|topic|file-history-snapshot|summary|session-meta)$/;
const STATES = /^(?:completed|incomplete|in_progress|success|failed|error|cancell?ed|rejected)$/;
const SUMMARY = /^\s*<(cb_summary|conversation_history_summary)>/;
const NOT_A_PROMPT = /^<(?:local-command-|bash-(?:input|stdout|stderr))/;
const REFUSAL = /^(?:Error: )?(?:The u|U)ser (?:doesn't want to|rejected)/;

function takeUserMessage(turns: TurnRecorder, record: Fields, start: TurnStart): void {
  const { isCompacted, isSummary, isMeta } = fields(record.providerData);
  const whole = contentText(record.content);
  const { open } = turns;
  // A summary quotes old prompts, tags and all.
  const summaryTag = SUMMARY.exec(whole)?.[1];
  if (summaryTag || isCompacted || isSummary) {
    if (summaryTag || isSummary) open?.keep({ kind: 'summary', text: elementText(whole, summaryTag ?? '') ?? whole });
    return;
  }
  const query = whole.trimStart().startsWith('<task-notification') ? undefined : elementText(whole, 'user_query');
  const content = (query ?? withoutWrappers(whole)).trim();
  if (!content || NOT_A_PROMPT.test(content)) return;
  const origin = originOf({ isMeta }, content);
  const isBusy = open && !open.hasEnded && !open.seemsDone;
  if (origin !== 'user' && origin !== 'schedule' && isBusy) {
    keepReports(open, origin, content);
    turns.discard(start);
    return;
  }
  const turn = turns.begin({ ...start, origin: origin === 'user' ? undefined : origin });
  if (query !== undefined && origin === 'user') askTyped(turn, content);
  else askPrompt(turn, origin, content);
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
      REFUSAL.test(output) ||
      (!worked && /interrupted by user|cancell?ed|rejected/i.test(`${text(record.status)} ${output.slice(0, 200)}`)),
    // PowerShell leaves the line out on success.
    exitCode: isShell ? (closingExitCode(output) ?? (worked && record.name === 'PowerShell' ? 0 : null)) : null,
    output: output
      .slice(output.startsWith('Command: ') ? output.indexOf('\nStdout: ') + 1 : 0)
      .replace(/^(?:Std(?:out|err): (?:\(empty\)\n?)?|Exit Code: .*\n?|Signal: \(none\))/gm, ''),
  });
}

function reader(turns: TurnRecorder, path: string): RecordReader {
  const name = basename(path, '.jsonl');
  const agentId = basename(dirname(path)) === 'subagents' ? name.replace(/^agent-/, '') : undefined;
  const parent = agentId && basename(dirname(dirname(path)));

  return (record) => {
    turns.at(record.timestamp);
    // Only what the user sends can start a branch.
    if (record.id) turns.link(text(record.id), (record.role === 'user' && text(record.parentId)) || undefined);
    if (record.role || record.callId) expectWord(turns, 'status', record.status, STATES);
    if (record.type === 'message' && record.role === 'user') {
      const sessionId = parent || text(record.sessionId) || name;
      const key = text(record.id) || `${agentId ?? sessionId}:${turns.position}`;
      takeUserMessage(turns, record, { key, sessionId, agentId, cwd: text(record.cwd) });
    } else if (record.type === 'ai-title' || record.type === 'custom-title') {
      if (!agentId) turns.title(text(record.aiTitle ?? record.customTitle), record.aiTitle ? 'host' : 'user');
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
  layout: {
    folders: /^projects(?:\/[^/]+(?:\/[^/]+(?:\/subagents)?)?)?$/,
    files: /^projects\/[^/]+\/(?:[^/]+|[^/]+\/subagents\/agent-[^/]+)\.jsonl$/,
  },
  reader,
};
