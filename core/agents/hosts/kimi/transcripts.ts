import { basename, dirname, join } from 'node:path';
import type { Origin } from '../../../contract/turns.ts';
import { sideFile } from '../../adapter/side-file.ts';
import type { FileTranscripts, RecordReader } from '../../adapter/transcripts.ts';
import { expectStep, expectWord } from '../../adapter/transcripts-drift.ts';
import type { TurnDraft } from '../../turns/draft.ts';
import { contentText, type Fields, fields, numberIn, parseFields, sum, text, timeOf } from '../../turns/fields.ts';
import { withoutElements } from '../../turns/markup.ts';
import type { TurnRecorder } from '../../turns/recorder.ts';
import { toolUse } from '../../turns/tool-use.ts';

/** Any other kind that the user did not type is the host's own. */
const ORIGINS = new Map<unknown, Origin>([
  ['task', 'wake'],
  ['background_task', 'wake'],
  ['cron_job', 'schedule'],
  ['cron_missed', 'schedule'],
]);

const REFUSED =
  /^(?:Tool "[^"]+" was not run because|User rejected the plan|Plan (?:rejected|approval dismissed)|User requested revisions)/;
const EXIT_LINE = /\n?Command failed with exit code: (\d{1,10})\.\s*$/;
const AGENT_SUMMARY = /^agent_id: .*?\n\[summary\]\n(.*?)(?:\n\nresume_hint: |$)/s;

const stateAt = sideFile((content) => fields(parseFields(content)));

/** Undefined for a message that the user did not send. */
function typedText({ input, origin }: Fields): string | undefined {
  const { kind = 'user', trigger, skillName, skillArgs } = fields(origin);
  if (kind === 'user') return withoutElements(contentText(input), 'system-reminder');
  return trigger === 'user-slash' && skillName ? `/${text(skillName)} ${text(skillArgs)}` : undefined;
}

function takeResult(turns: TurnRecorder, turn: TurnDraft, id: string, result: Fields): void {
  const output = contentText(result.output);
  const use = turn.useOf(id);
  const failedWith = result.isError ? numberIn(output.slice(-100), EXIT_LINE) : null;
  if (failedWith !== null) expectStep(turns, id);
  // A command that goes on in the background is answered with its task's id.
  const hasSucceeded = use?.name === 'Bash' && !result.isError && !output.startsWith('task_id: ');
  turn.result(id, {
    cancelled: REFUSED.test(output),
    failed: result.isError === true,
    exitCode: hasSucceeded ? 0 : failedWith,
    output:
      use?.name === 'Agent'
        ? (AGENT_SUMMARY.exec(output)?.[1] ?? (result.isError ? output : ''))
        : output.replace(EXIT_LINE, ''),
  });
}

function takeEvent(turns: TurnRecorder, turn: TurnDraft, event: Fields): void {
  const id = text(event.toolCallId);
  if (event.args || event.result || event.part)
    expectWord(turns, 'event', event.type, /^(?:tool\.call|tool\.result|content\.part)$/);
  if (event.type === 'content.part') turn.say(text(fields(event.part).text));
  else if (event.type === 'tool.call') {
    const { plan } = fields(event.display);
    turn.call(id, toolUse(text(event.name), plan ? { plan } : event.args));
  } else if (event.type === 'tool.result') takeResult(turns, turn, id, fields(event.result));
  else if (event.type === 'step.end') {
    const usage = fields(event.usage);
    turn.spend(
      text(event.uuid),
      sum(usage.inputOther, usage.inputCacheRead, usage.inputCacheCreation),
      sum(usage.output),
    );
    if (event.finishReason === 'end_turn') turn.mayEnd();
  }
}

function takeEnding(turns: TurnRecorder, { reason, error }: Fields): void {
  expectWord(turns, 'ending', reason, /^(?:completed|cancelled|failed|blocked)$/);
  const outcome = reason === 'completed' ? 'success' : reason === 'failed' ? 'failure' : 'aborted';
  turns.open?.end(outcome, text(fields(error).message));
}

/** `path` is `<session>/agents/<agent>/wire.jsonl`. */
function reader(turns: TurnRecorder, path: string): RecordReader {
  const folder = join(path, '..', '..', '..');
  const sessionId = basename(folder);
  const agent = basename(dirname(path));
  const agentId = agent === 'main' ? undefined : agent;
  const state = () => stateAt(join(folder, 'state.json'));
  const keys = new Map<unknown, string>();

  function takePrompt(record: Fields): void {
    const { cwd, workDir, forkedFrom, createdAt } = state();
    const { kind, name } = fields(record.origin);
    const task = name === 'subagent' ? withoutElements(contentText(record.input), 'git-context') : undefined;
    const prompt = task ?? typedText(record);
    const key = text(record.promptId) || `${agent}:${timeOf(record.time)}:${prompt?.slice(0, 200)}`;
    keys.set(record.turnId, key);
    const turn = turns.begin({
      key,
      sessionId,
      agentId,
      cwd: text(cwd ?? workDir) || undefined,
      origin: prompt === undefined ? (ORIGINS.get(kind) ?? 'host') : undefined,
      isCopy: Boolean(forkedFrom) && (timeOf(record.time) ?? 0) < (timeOf(createdAt) ?? 0),
    });
    turn.ask(prompt ?? '').needsReply = prompt === undefined;
  }

  function takeTitle(): void {
    const { title, isCustomTitle, titleKind } = state();
    // Until it is named, a session goes by its first prompt.
    if (!agentId && (isCustomTitle || titleKind === 'generated'))
      turns.title(text(title), isCustomTitle ? 'user' : 'host');
  }

  return (record) => {
    const { type } = record;
    const turn = turns.open;
    if (fields(record.event).toolCallId) expectWord(turns, 'record', type, /^context\.append_loop_event$/);
    turns.at(record.time);
    if (type === 'turn.prompt') takePrompt(record);
    else if (type === 'turn.steer') turn?.ask(typedText(record) ?? '');
    else if (type === 'context.append_loop_event') {
      const replying = turns.replying();
      if (replying) takeEvent(turns, replying, fields(record.event));
    } else if (type === 'usage.record' && turn) turn.model = text(record.model);
    else if (type === 'turn.ended') {
      takeEnding(turns, record);
      takeTitle();
    } else if (type === 'context.apply_compaction') turn?.keep({ kind: 'summary', text: text(record.summary) });
    else if (type === 'context.undone') turns.undoFrom(keys.get(record.fromTurnId) ?? '');
    return /^(?:metadata$|[a-z_]+\.)/.test(text(type));
  };
}

export const transcripts: FileTranscripts = {
  kind: 'files',
  layout: {
    folders: /^sessions(?:\/[^/.][^/]*(?:\/[^/]+(?:\/agents(?:\/[^/]+)?)?)?)?$/,
    files: /^sessions\/[^/]+\/[^/]+\/agents\/[^/]+\/wire\.jsonl$/,
  },
  reader,
};
