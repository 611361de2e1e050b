import type { Origin } from '../../../contract/turns.ts';
import type { FileTranscripts, RecordReader } from '../../adapter/transcripts.ts';
import { expectStep, expectWord } from '../../adapter/transcripts-drift.ts';
import type { TurnDraft } from '../../turns/draft.ts';
import { closingExitCode, contentText, type Fields, fields, integer, items, sum, text } from '../../turns/fields.ts';
import { elementText, withoutElements, withoutOwnText } from '../../turns/markup.ts';
import type { TurnRecorder } from '../../turns/recorder.ts';
import { toolUse } from '../../turns/tool-use.ts';
import { shellOutput } from './shell.ts';

/** By the subtype of a record in the user's role. Any other subtype is the host's own message too. */
const ORIGINS = new Map<unknown, Origin>([
  ['cron', 'schedule'],
  ['notification', 'wake'],
]);

const RESUME_ADVICE = 'Resume the prior task using the summary above.';

const partsOf = ({ message }: Fields) => items(fields(message).parts);

/** Without hooks' context, reminders and the files that an `@` pulled in. */
function typedText(record: Fields): string {
  const whole = text(fields(record.systemPayload).displayText) || contentText(partsOf(record));
  const own = withoutElements(whole, 'qwen:user-prompt-submit-context', 'system-reminder');
  return own.split('--- Content from referenced files ---', 1)[0] ?? '';
}

function takePrompt(turns: TurnRecorder, record: Fields): void {
  const { subtype } = record;
  const isTyped = !subtype || subtype === 'mid_turn_user_message';
  const isBusy = turns.open && !turns.open.hasEnded && !turns.open.seemsDone;
  if (subtype === 'mid_turn_user_message' && turns.open) {
    turns.open.ask(typedText(record));
    return;
  }
  if (subtype === 'notification' && isBusy) return;
  const turn = turns.begin({
    key: text(record.uuid),
    sessionId: text(record.sessionId),
    agentId: text(record.agentId) || undefined,
    cwd: text(record.cwd) || undefined,
    branch: text(record.gitBranch) || undefined,
    origin: isTyped ? undefined : (ORIGINS.get(subtype) ?? 'host'),
    isCopy: Boolean(record.forkedFrom),
  });
  turn.ask(typedText(record)).needsReply = !isTyped;
  if (subtype === 'notification')
    turn.keep({ kind: 'report', text: elementText(contentText(partsOf(record)), 'result') ?? '' });
}

function takeReply(turn: TurnDraft, record: Fields): void {
  const parts = partsOf(record);
  const usage = fields(record.usageMetadata);
  turn.model = text(record.model) || turn.model;
  turn.spend(text(record.uuid), sum(usage.promptTokenCount), sum(usage.candidatesTokenCount));
  const said = contentText(parts.filter(({ thought }) => !thought)).trim();
  turn.say(said);
  const calls = items(parts.map(({ functionCall }) => functionCall));
  for (const { id, name, args } of calls) {
    // A tool that was not loaded at the start is called through this one.
    const bridged = name === 'tool_call' ? fields(args) : undefined;
    turn.call(text(id), toolUse(text(bridged?.name ?? name), bridged?.arguments ?? args));
  }
  if (said && calls.length === 0) turn.mayEnd();
}

function takeResult(turns: TurnRecorder, turn: TurnDraft, record: Fields): void {
  const { status, resultDisplay, errorType } = fields(record.toolCallResult);
  const details = fields(resultDisplay);
  expectWord(turns, 'status', status, /^(?:success|error|cancelled)$/);
  for (const { id, response } of items(partsOf(record).map(({ functionResponse }) => functionResponse))) {
    const { error, output } = fields(response);
    const whole = withoutOwnText(contentText(error) || contentText(output)).trim();
    const isShell = turn.useOf(text(id))?.command !== undefined;
    if (details.type === 'shell_result' || details.fileDiff) expectStep(turns, text(id));
    turn.result(text(id), {
      cancelled: status === 'cancelled' || errorType === 'execution_denied',
      failed: Boolean(error),
      exitCode: isShell ? (integer(details.exitCode) ?? closingExitCode(whole)) : null,
      output: isShell ? shellOutput(whole) : whole,
      details,
    });
  }
  // It asks the model nothing more after a refusal.
  if (status === 'cancelled') turn.end('aborted');
}

/** The same event is recorded for sub-agents and for side questions, such as a title. Those have other ids. */
function takeTelemetry(turn: TurnDraft | undefined, event: Fields): void {
  const isOwnFailure = event['event.name'] === 'qwen-code.api_error' && /^[\w-]+#{8}\d+$/.test(text(event.prompt_id));
  if (isOwnFailure && turn && !turn.seemsDone) turn.end('failure', text(event.error_message));
}

function takeNotice(turns: TurnRecorder, subtype: unknown, payload: Fields): void {
  if (subtype === 'ui_telemetry') takeTelemetry(turns.open, fields(payload.uiEvent));
  else if (subtype === 'custom_title')
    turns.title(text(payload.customTitle), payload.titleSource === 'auto' ? 'host' : 'user');
  else if (subtype === 'chat_compression') {
    const summary = contentText(items(payload.compressedHistory)[0]?.parts);
    turns.open?.keep({
      kind: 'summary',
      text: elementText(summary, 'state_snapshot') ?? summary.split(RESUME_ADVICE, 1)[0] ?? '',
    });
  }
}

function reader(turns: TurnRecorder): RecordReader {
  return (record) => {
    const { type, uuid, parentUuid } = record;
    if (typeof uuid !== 'string' || !/^(?:user|assistant|tool_result|system)$/.test(text(type))) {
      if (record.message) expectWord(turns, 'message type', type, /^$/);
      return false;
    }
    // After a rewind, the next record follows the last one that stands.
    if (!turns.link(uuid, text(parentUuid) || null)) return true;
    turns.at(record.timestamp);
    if (type === 'user') takePrompt(turns, record);
    else if (type === 'system') takeNotice(turns, record.subtype, fields(record.systemPayload));
    else {
      const turn = turns.replying();
      if (turn && type === 'assistant') takeReply(turn, record);
      else if (turn) takeResult(turns, turn, record);
    }
    return true;
  };
}

export const transcripts: FileTranscripts = {
  kind: 'files',
  layout: {
    folders: /^projects(?:\/[^/]+(?:\/chats(?:\/archive)?|\/subagents(?:\/[^/]+)?)?)?$/,
    files: /^projects\/[^/]+\/(?:chats\/(?:archive\/)?[\w-]+|subagents\/[^/]+\/agent-[^/]+)\.jsonl$/,
  },
  reader,
};
