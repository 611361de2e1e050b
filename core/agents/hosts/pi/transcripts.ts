import { basename, isAbsolute, join } from 'node:path';
import { readTextIfPresent } from '../../../base/system/home.ts';
import { expandTilde } from '../../../base/system/machine.ts';
import type { FileTranscripts, RecordReader } from '../../adapter/transcripts.ts';
import { expectStep, expectWord, warnOfWord } from '../../adapter/transcripts-drift.ts';
import type { TurnDraft } from '../../turns/draft.ts';
import {
  contentText,
  type Fields,
  fields,
  items,
  numberIn,
  parseFields,
  sum,
  text,
  timeOf,
} from '../../turns/fields.ts';
import type { TurnRecorder } from '../../turns/recorder.ts';
import { toolUse } from '../../turns/tool-use.ts';

const BOOKKEEPING =
  /^(?:model_change|thinking_level_change|compaction|branch_summary|custom|label|session_info|usage)$/;
const ROLES = /^(?:user|assistant|toolResult|system|bashExecution|custom|hookMessage|(?:branch|compaction)Summary)$/;
const STOP_REASONS = /^(?:stop|toolUse|error|aborted|length|pending|deferred)$/;
const EXIT_LINE = /Command exited with code (-?\d+)\s*$/;

function takeReply(turn: TurnDraft, id: string, message: Fields): void {
  turn.model = text(message.model);
  const usage = fields(message.usage);
  turn.spend(id, sum(usage.input, usage.cacheRead, usage.cacheWrite), sum(usage.output));
  turn.resume();
  turn.say(contentText(message.content));
  for (const block of items(message.content)) {
    if (block.type === 'toolCall') turn.call(text(block.id), toolUse(text(block.name), block.arguments));
  }
  if (message.stopReason === 'stop') turn.end('success');
  else if (message.stopReason === 'aborted') turn.end('aborted');
  else if (message.stopReason === 'error') turn.end('failure', text(message.errorMessage));
}

function takeResult(turns: TurnRecorder, turn: TurnDraft, message: Fields): void {
  const failed = message.isError === true;
  const output = contentText(message.content);
  const exitCode = failed ? numberIn(output.slice(-60), EXIT_LINE) : 0;
  const id = text(message.toolCallId);
  if (exitCode || fields(message.details).firstChangedLine) expectStep(turns, id);
  turn.result(id, {
    failed,
    cancelled: failed && /(?:Command|Operation) aborted\s*$/.test(output.slice(-60)),
    exitCode,
    output: exitCode ? output.slice(0, output.lastIndexOf('Command exited')) : output,
  });
}

function reader(turns: TurnRecorder, path: string): RecordReader {
  let header: Fields = {};
  let lastReplyId: unknown;
  /** An extension's message that came while the agent was idle. It starts a turn if a reply follows. */
  let isWoken = false;

  function begin(entry: Fields): TurnDraft {
    return turns.begin({
      // Forks repeat both, and the id alone is too short to be unique.
      key: `${text(entry.timestamp) || turns.position}:${text(entry.id)}`,
      sessionId: text(header.id) || basename(path, '.jsonl'),
      cwd: text(header.cwd),
      isCopy: Boolean(header.parentSession) && (timeOf(entry.timestamp) ?? 0) < (timeOf(header.timestamp) ?? 0),
    });
  }

  function takeMessage(entry: Fields, message: Fields): void {
    expectWord(turns, 'role', message.role, ROLES);
    expectWord(turns, 'stop reason', message.stopReason, STOP_REASONS);
    for (const block of items(message.content))
      if (block.arguments) expectWord(turns, 'block', block.type, /^toolCall$/);
    if (message.role === 'user') {
      isWoken = false;
      begin(entry).ask(contentText(message.content));
    } else if (message.role === 'toolResult' && turns.open) takeResult(turns, turns.open, message);
    else if (message.role === 'assistant') {
      const turn = turns.replying();
      if (turn) takeReply(turn, text(entry.id) || `${turns.position}`, message);
      lastReplyId = entry.id;
      isWoken = false;
    }
  }

  return (entry) => {
    turns.at(entry.timestamp);
    if (entry.type === 'session') header = entry;
    else if (entry.type === 'message') takeMessage(entry, fields(entry.message));
    else if (entry.type === 'custom_message') {
      const isBusy = turns.open && !turns.open.hasEnded && !isWoken;
      if (entry.customType === 'mio-context' || isBusy) return true;
      const turn = begin(entry);
      turn.start.origin = 'wake';
      turn.needsReply = true;
      turn.ask(contentText(entry.content));
      isWoken = true;
    } else if (entry.type === 'context_edit') {
      // This is how a failed attempt is taken back before it is retried.
      if (entry.targetId === lastReplyId && turns.open?.outcome === 'failure') turns.open.resume();
    } else if (!BOOKKEEPING.test(text(entry.type))) {
      if (entry.message || entry.cwd || entry.content) warnOfWord(turns, 'record', entry.type);
      return false;
    }
    return true;
  };
}

export const transcripts: FileTranscripts = {
  kind: 'files',
  layout: { folders: /^sessions(?:\/[^/]+)?$/, files: /^sessions\/.+\.jsonl$/ },
  moved: {
    find({ config }, { env, home }) {
      const settings = parseFields(readTextIfPresent(join(config, 'settings.json'))?.trim());
      const folder = expandTilde(env.PI_CODING_AGENT_SESSION_DIR || text(settings?.sessionDir), home);
      // A relative folder lies wherever pi happened to be started.
      return isAbsolute(folder) ? folder : undefined;
    },
    place: (root) => ({ root, folders: /^--[^/]*--$/, files: /\.jsonl$/ }),
  },
  reader,
};
