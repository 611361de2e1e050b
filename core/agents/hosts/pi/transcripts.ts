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

const BOOKKEEPING = /^(?:model_change|thinking_level_change|custom|label)$/;
const ROLES = /^(?:user|assistant|toolResult|system|bashExecution|custom|hookMessage|(?:branch|compaction)Summary)$/;
const STOP_REASONS = /^(?:stop|toolUse|error|aborted|length|pending|deferred)$/;
const EXIT_LINE = /Command exited with code (-?\d+)\s*$/;
const SKILL = /^<skill name="([^"\n]+)"[^\n]*>\n/;
const SKILL_END = '\n</skill>';
const FILE_END = '</file>\n';

/** pi puts the body of a skill, or the files named with `@`, before what was typed. */
function askTyped(turn: TurnDraft, message: string): void {
  const skill = message.includes(SKILL_END) ? SKILL.exec(message)?.[1] : undefined;
  const filesEnd = message.startsWith('<file name="') ? message.lastIndexOf(FILE_END) : -1;
  if (skill) turn.ask(`/skill:${skill} ${message.slice(message.indexOf(SKILL_END) + SKILL_END.length).trim()}`);
  else if (filesEnd < 0) turn.ask(message);
  else {
    const typed = message.slice(filesEnd + FILE_END.length).trim();
    const files = message.slice(0, filesEnd + FILE_END.length);
    if (typed) turn.ask(typed).keep({ kind: 'pasted', text: files });
    else turn.ask(files, 'pasted');
  }
}

function spend(turn: TurnDraft, id: string, usage: unknown): void {
  const { input, cacheRead, cacheWrite, output } = fields(usage);
  if (usage) turn.spend(id, sum(input, cacheRead, cacheWrite), sum(output));
}

function takeReply(turn: TurnDraft, id: string, message: Fields): void {
  turn.model = text(message.model);
  spend(turn, id, message.usage);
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
  // A sub-agent keeps no session of its own, so its tokens are here.
  const spenders = message.usage ? [message] : items(fields(message.details).results);
  for (const [at, { usage }] of spenders.entries()) spend(turn, `${id}:${at}`, usage);
  turn.result(id, {
    details: message.details,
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
  let hasSeenLink = false;

  function begin(entry: Fields, origin?: 'wake'): TurnDraft {
    return turns.begin({
      // Forks repeat both, and the id alone is too short to be unique.
      key: `${text(entry.timestamp) || turns.position}:${text(entry.id)}`,
      sessionId: text(header.id) || basename(path, '.jsonl'),
      cwd: text(header.cwd),
      origin,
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
      askTyped(begin(entry), contentText(message.content));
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
    hasSeenLink ||= Boolean(entry.parentId);
    const parentId = entry.parentId === null && hasSeenLink ? null : text(entry.parentId) || undefined;
    if (entry.type !== 'session') turns.link(text(entry.id), parentId);
    if (entry.type === 'session') header = entry;
    else if (entry.type === 'session_info') turns.title(text(entry.name), 'user');
    else if (/^(?:compaction|branch_summary|usage)$/.test(text(entry.type))) {
      turns.open?.keep({ kind: 'summary', text: text(entry.summary) });
      if (turns.open) spend(turns.open, text(entry.id), entry.usage);
    } else if (entry.type === 'message') takeMessage(entry, fields(entry.message));
    else if (entry.type === 'custom_message') {
      const isBusy = turns.open && !turns.open.hasEnded && !isWoken;
      if (entry.customType === 'mio-context' || isBusy) return true;
      const turn = begin(entry, 'wake');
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
