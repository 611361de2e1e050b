import { hash } from 'node:crypto';
import { basename, dirname, join } from 'node:path';
import type { FileTranscripts, RecordReader } from '../../adapter/transcripts.ts';
import { expectStep, expectWord } from '../../adapter/transcripts-drift.ts';
import type { TurnDraft } from '../../turns/draft.ts';
import { closingExitCode, contentText, type Fields, fields, items, sum, text, timeOf } from '../../turns/fields.ts';
import { elementText, withoutElements } from '../../turns/markup.ts';
import type { TurnRecorder } from '../../turns/recorder.ts';
import { toolUse } from '../../turns/tool-use.ts';
import { projectRoot } from './project-root.ts';
import { hintIn, isSummary, promptOf, replyText, typedText } from './transcripts-prompts.ts';

/** Compression writes its summary and the kept turns in one go. */
const REPLAY_MS = 50;

const CALL_STATES = /^(?:success|error|cancelled|scheduled|validating|executing|awaiting_approval)$/;
/** Stands in for the answer of a turn that was cut short, once the session goes on. */
const INTERRUPTED = '[The previous response was interrupted';
/** Put in the model's mouth after a summary. */
const SUMMARY_TAKEN = 'Got it. Thanks for the additional context!';
/** One short sentence that says what is about to be done. */
const ANNOUNCEMENT =
  /^(?:(?:(?:Okay|Now|First|Next),? )?(?:I will|I'll|I am going to|I'm going to|[Ll]et me(?! know)) |[A-Z][a-z]+ing the )(?:(?! is | are |[.!?] )[^\n?]){1,200}$/;

function takeCall(turns: TurnRecorder, turn: TurnDraft, call: Fields): void {
  const id = text(call.id);
  // A message is written again whenever one of its calls moves on.
  if (!turn.hasCall(id)) turn.call(id, toolUse(text(call.name), call.args));
  if (call.status !== 'success' && call.status !== 'error' && call.status !== 'cancelled') return;
  const response = fields(fields(items(call.result)[0]?.functionResponse).response);
  const whole = withoutElements(text(response.error) || text(response.output), 'hook_context');
  const output = (elementText(whole, 'untrusted_context') ?? whole).trim();
  const isShell = call.name === 'run_shell_command';
  const isOtherShell = !isShell && fields(call.args).command && output.includes('\nProcess Group PGID: ');
  if (isOtherShell || fields(call.resultDisplay).fileDiff) expectStep(turns, id);
  // The exit code is left out on success, but also when the command was cut short or goes on.
  const ranToEnd = isShell && call.status === 'success' && !/^Command (?:was|is|moved)|^Signal: [^(]/m.test(output);
  turn.result(id, {
    cancelled: call.status === 'cancelled',
    failed: call.status === 'error',
    exitCode: (isShell ? closingExitCode(output) : null) ?? (ranToEnd ? 0 : null),
    output: output.replace(/^Output: /, '').replace(/\n(?:Exit Code|Process Group PGID): \d+$/gm, ''),
  });
  if (call.name === 'complete_task' && call.status === 'success') {
    const { result } = fields(call.args);
    turn.say(text(result) || text(fields(result).response) || JSON.stringify(result ?? ''));
    turn.end('success');
  }
}

function takeReply(turns: TurnRecorder, turn: TurnDraft, message: Fields, hidesOpenCalls: boolean): void {
  turn.model = text(message.model) || turn.model;
  const tokens = fields(message.tokens);
  turn.spend(text(message.id), sum(tokens.input, tokens.tool), sum(tokens.output, tokens.thoughts));
  // A cancelled call's message is written once more after the notice that ended the turn.
  const said = replyText(message).trim();
  if (!turn.hasEnded) turn.say(said);
  const calls = items(message.toolCalls);
  for (const call of calls) takeCall(turns, turn, call);
  if (calls.length === 0 && said && !(hidesOpenCalls && ANNOUNCEMENT.test(said))) turn.mayEnd();
  else if (calls.length > 0 && !turn.hasEnded) turn.resume();
}

function reader(turns: TurnRecorder, path: string): RecordReader {
  const isNested = basename(dirname(path)) !== 'chats';
  const cwd = projectRoot(join(path, '..', '..', isNested ? '..' : ''));
  // Up to 0.38 a call is written only once it has ended, so the words before it are all that shows of an open one.
  const hidesOpenCalls = path.endsWith('.json');
  const seen = new Set<string>();
  /** The turn that a prompt's id stands for, and the latest turn of each prompt, which compression repeats under a new id. */
  const keys = { byId: new Map<string, string>(), byText: new Map<string, string>() };
  let header: Fields | undefined;
  /** Set from a resume or a compression until the history that follows it has been repeated. */
  let replay: { since?: number; prompt?: { message: Fields; position: number } } | undefined;

  function takePrompt(message: Fields): void {
    const typed = typedText(message);
    if (items(message.content).some((part) => 'functionResponse' in part)) {
      for (const part of items(message.content)) turns.open?.ask(hintIn(text(part.text)));
      return;
    }
    // A message with no text at all is a prompt too: an image, say.
    if (!typed && contentText(message.content)) return;
    const ownId = text(header?.sessionId) || basename(path);
    const name = { key: `${ownId}:${text(message.id)}`, sessionId: isNested ? basename(dirname(path)) : ownId };
    if (isSummary(typed)) {
      keepSummary(typed);
      turns.discard(name);
      return;
    }
    const { prompt, origin } = promptOf(typed);
    const turn = turns.begin({ ...name, agentId: isSubagent() ? ownId : undefined, cwd, origin });
    turn.ask(prompt).needsReply = origin === 'host';
    keys.byId.set(text(message.id), name.key);
    keys.byText.set(hash('sha256', contentText(message.content)), name.key);
  }

  const isSubagent = () => isNested || header?.kind === 'subagent';

  function keepSummary(summary: string): void {
    turns.open?.keep({ kind: 'summary', text: elementText(summary, 'state_snapshot') ?? summary });
  }

  function takeRepeat(message: Fields, before: Fields | undefined): void {
    const content = contentText(message.content);
    if (before && content.startsWith(SUMMARY_TAKEN)) keepSummary(contentText(before.content));
    const key = message.type === 'user' && keys.byText.get(hash('sha256', content));
    if (key) keys.byId.set(text(message.id), key);
  }

  function rewindTo(id: string): void {
    const key = keys.byId.get(id);
    // The same is written when an answer is interrupted, which undoes nothing.
    const isInterruption = key === turns.open?.start.key && !turns.open?.hasReply;
    if (key && !isInterruption) turns.undoFrom(key);
    else if (!key && !seen.has(id)) turns.readFromStart();
  }

  function takeTitle(summary: unknown): void {
    if (!isSubagent()) turns.title(text(summary));
  }

  function takeMessage(message: Fields): void {
    const time = timeOf(message.timestamp) ?? 0;
    // A list of parts is mostly a copy or a filler, and a real answer only if it is new and names its model.
    const isNew = !replay && Boolean(message.model) && time >= (turns.open?.lastActiveAt ?? 0);
    const isReply =
      message.type === 'gemini' && (typeof message.content === 'string' || (isNew && replyText(message) !== ''));
    expectWord(turns, 'message type', message.type, /^(?:user|gemini|info|warning|error)$/);
    for (const { status } of items(message.toolCalls)) expectWord(turns, 'status', status, CALL_STATES);
    if (replay) {
      replay.since ??= time;
      if (!isReply && time - replay.since <= REPLAY_MS) {
        takeRepeat(message, replay.prompt?.message);
        replay.prompt = message.type === 'user' ? { message, position: turns.position } : undefined;
        return;
      }
      // No patch came, so nothing was repeated: a prompt that got a real reply was a real one.
      const held = isReply ? replay.prompt : undefined;
      replay = undefined;
      if (held) {
        turns.position = held.position;
        takeMessage(held.message);
      }
    }
    turns.at(time);
    if (message.type === 'user') {
      if (!seen.has(text(message.id))) takePrompt(message);
      seen.add(text(message.id));
    } else if (isReply) {
      const turn = turns.replying();
      if (turn) takeReply(turns, turn, message, hidesOpenCalls);
    } else if (turns.open && !turns.open.hasEnded) {
      const notice = contentText(message.content);
      // A mistyped slash command also leaves an error, after a turn that went well.
      if (message.type === 'error' && (!turns.open.seemsDone || notice.startsWith('[API Error'))) {
        turns.open.end('failure', notice);
      } else if (message.type === 'info' && notice.startsWith('Request cancelled')) turns.open.end('aborted');
      else if (notice.startsWith(INTERRUPTED) && turns.open.seemsDone) turns.open.resume();
    }
  }

  return (record) => {
    if (typeof record.id === 'string' && typeof record.type === 'string') takeMessage(record);
    else if (record.$set) {
      const { sessionId, messages, summary } = fields(record.$set);
      takeTitle(summary);
      if (sessionId) replay = {};
      // Some versions write snapshots, whose earlier messages are turns that have been read.
      const since = turns.open?.lastActiveAt ?? 0;
      for (const message of items(messages)) if ((timeOf(message.timestamp) ?? 0) >= since) takeMessage(message);
    } else if (record.$patch) replay = undefined;
    else if (record.$rewindTo) rewindTo(text(record.$rewindTo));
    else if (typeof record.sessionId === 'string') {
      header ??= record;
      for (const message of items(record.messages)) takeMessage(message);
      takeTitle(record.summary);
    } else return false;
    return true;
  };
}

export const transcripts: FileTranscripts = {
  kind: 'files',
  layout: {
    folders: /^tmp(?:\/[^/]+(?:\/chats(?:\/[^/]+)?)?)?$/,
    files: /^tmp\/[^/]+\/chats\/.+\.jsonl?$/,
  },
  reader,
};
