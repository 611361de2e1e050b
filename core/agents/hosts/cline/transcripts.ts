import { basename, dirname, join } from 'node:path';
import { sideFile } from '../../adapter/side-file.ts';
import type { FileTranscripts, RecordReader } from '../../adapter/transcripts.ts';
import { expectWord } from '../../adapter/transcripts-drift.ts';
import type { TurnDraft, TurnStart } from '../../turns/draft.ts';
import { contentText, type Fields, fields, items, parseFields, sum, text } from '../../turns/fields.ts';
import type { TurnRecorder } from '../../turns/recorder.ts';
import { takeCall, takeResult } from './transcripts-tools.ts';
import { typedText } from './words.ts';

const TEAM_UPDATE = 'System-delivered teammate';

const toFields = (content: string) => fields(parseFields(content));
const manifestAt = sideFile(toFields);
const compactionAt = sideFile(toFields);

const saidIn = ({ content }: Fields) =>
  text(content) || contentText(items(content).filter(({ type }) => type === 'text'));

function takeReply(turn: TurnDraft, message: Fields): void {
  const { inputTokens, outputTokens } = fields(message.metrics);
  turn.model = text(fields(message.modelInfo).id) || turn.model;
  turn.spend(text(message.id), sum(inputTokens), sum(outputTokens));
  turn.say(saidIn(message));
  const calls = items(message.content).filter(({ type }) => type === 'tool_use');
  for (const call of calls) takeCall(turn, call);
  if (calls.length === 0) turn.end('success');
}

function takeSummaries(turn: TurnDraft | undefined, messages: Fields[]): void {
  for (const { kind, summary } of messages.map(({ metadata }) => fields(metadata))) {
    if (kind === 'compaction_summary') turn?.keep({ kind: 'summary', text: text(summary) });
  }
}

function takeMessage(turns: TurnRecorder, message: Fields, start: TurnStart): void {
  const { displayRole, userRunSpan } = fields(message.metadata);
  const blocks = items(message.content);
  const results = blocks.filter(({ type }) => type === 'tool_result');
  expectWord(turns, 'role', message.role, /^(?:user|assistant|tool|system)$/);
  for (const block of blocks)
    if (block.input || block.tool_use_id) expectWord(turns, 'block', block.type, /^tool_(?:use|result)$/);
  for (const block of blocks) if (block.text) expectWord(turns, 'block', block.type, /^(?:text|reasoning|thinking)$/);
  turns.at(message.ts);
  if (displayRole === 'error') turns.open?.end('failure', saidIn(message));
  else if (displayRole === 'system' || userRunSpan === 0) takeSummaries(turns.open, [message]);
  else if (message.role === 'assistant' || results.length > 0) {
    const turn = turns.replying();
    if (turn && results.length === 0) takeReply(turn, message);
    for (const result of results) if (turn) takeResult(turns, turn, result);
  } else if (message.role === 'user') {
    const prompt = typedText(saidIn(message));
    turns.begin({ ...start, origin: prompt.startsWith(TEAM_UPDATE) ? 'host' : undefined }).ask(prompt);
  }
}

/** `path` is `<session>/<session or sub-agent>.messages.json`, which is one document, rewritten after each step. */
function reader(turns: TurnRecorder, path: string): RecordReader {
  const sessionId = basename(dirname(path));
  const ownId = basename(path, '.messages.json');
  const agentId = ownId === sessionId ? undefined : ownId;
  return ({ messages }) => {
    if (!Array.isArray(messages)) return false;
    const manifest = manifestAt(join(dirname(path), `${sessionId}.json`));
    const compaction = compactionAt(join(dirname(path), `${ownId}.compaction.json`));
    const session = {
      sessionId,
      agentId,
      cwd: text(manifest.cwd) || undefined,
      headless: manifest.interactive === false,
    };
    turns.at(manifest.started_at);
    for (const [index, message] of items(messages).entries()) {
      takeMessage(turns, message, { ...session, key: text(message.id) || `${ownId}:${index}` });
      if (compaction.source_last_message_key === `id:${text(message.id)}`)
        takeSummaries(turns.open, items(compaction.messages));
    }
    const title = text(fields(manifest.metadata).title);
    // Until it is renamed, a session goes by the start of its first prompt.
    if (!agentId && !typedText(text(manifest.prompt)).startsWith(title)) turns.title(title);
    return true;
  };
}

export const transcripts: FileTranscripts = {
  kind: 'files',
  layout: { folders: /^sessions(?:\/[^/]+)?$/, files: /^sessions\/[^/]+\/[^/]+\.messages\.json$/ },
  reader,
};
