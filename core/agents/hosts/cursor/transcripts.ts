import { hash } from 'node:crypto';
import { basename, parse, sep } from 'node:path';
import type { FileTranscripts, RecordReader } from '../../adapter/transcripts.ts';
import { expectStep, expectWord, warnOfWord } from '../../adapter/transcripts-drift.ts';
import { contentText, fields, items, text } from '../../turns/fields.ts';
import { elementText } from '../../turns/markup.ts';
import type { TurnRecorder } from '../../turns/recorder.ts';
import { toolUse } from '../../turns/tool-use.ts';
import { findWorkspace } from './transcripts-workspace.ts';

/** Cursor asks these in the user's name when something ends in the background. */
const FOLLOW_UP =
  /^(?:Briefly inform the user about the task result|Perform any necessary follow-up actions|The beginning of the above subagent result)/;
const SUMMARY = /^\s*\[Previous conversation summary\]:?/;

/** As in "Tuesday, Oct 27, 2026, 10:39 PM (UTC+8)". `Date.parse` would take the bracketed zone for a comment. */
function stampOf(said: string): string | undefined {
  return elementText(said.split('<user_query>', 1)[0] ?? '', 'timestamp')?.replace(/[()]/g, '');
}

function reader(turns: TurnRecorder, path: string): RecordReader {
  const ownId = basename(path, '.jsonl');
  const folders = path.split(sep);
  const agentId = folders.at(-2) === 'subagents' ? ownId : undefined;
  const sessionId = (agentId && folders.at(-3)) || ownId;
  const cwd = findWorkspace(folders[folders.lastIndexOf('agent-transcripts') - 1] ?? '', parse(path).root);
  const repeats = new Map<string, number>();

  /** Records have no ids, and a rewrite of the file moves them, so a turn is known by its prompt. */
  function keyOf(prompt: string, stamp = ''): string {
    const digest = hash('sha256', `${stamp}:${prompt}`);
    repeats.set(digest, (repeats.get(digest) ?? 0) + 1);
    return `${ownId}:${digest}:${repeats.get(digest)}`;
  }

  return (record) => {
    const { content } = fields(record.message);
    // The mark stands for the model's thoughts.
    const said = contentText(content).replace(/^\[REDACTED\]$/gm, '');
    const formerKey = `${ownId}:${turns.position}`;
    if (record.type === 'turn_ended') {
      expectWord(turns, 'status', record.status, /^(?:success|error|aborted)$/);
      const error = text(record.error);
      const isAborted = record.status === 'aborted' || error.startsWith('User aborted');
      turns.open?.end(record.status === 'success' ? 'success' : isAborted ? 'aborted' : 'failure', error);
    } else if (record.role === 'user' && SUMMARY.test(said)) {
      turns.open?.keep({ kind: 'summary', text: said.replace(SUMMARY, '') });
      turns.discard({ key: formerKey, sessionId });
    } else if (record.role === 'user') {
      const prompt = elementText(said, 'user_query') ?? (said.startsWith('<') ? '' : said);
      const origin = FOLLOW_UP.test(prompt.trim()) ? 'wake' : undefined;
      const notice = origin && elementText(said, 'system_notification');
      if (!prompt) return true;
      const stamp = stampOf(said);
      turns.at(stamp);
      turns
        .begin({ key: keyOf(prompt, stamp), formerKey, sessionId, agentId, cwd, origin })
        .ask(/^title: (.*)/m.exec(notice ?? '')?.[1] ?? prompt);
    } else if (record.role === 'assistant') {
      const turn = turns.replying();
      turn?.say(said);
      turn?.mayEnd();
      for (const { type, name, input } of items(content)) {
        if (input) expectWord(turns, 'block', type, /^tool_use$/);
        if (type !== 'tool_use') continue;
        // Results are not recorded: an edit is taken as made, and a command's exit code stays unknown.
        turn?.call('', toolUse(text(name), input));
        turn?.result('', {});
        const given = fields(input);
        if (given.command || (given.path && given.old_string)) expectStep(turns, '');
      }
    } else {
      if (record.message || record.status) warnOfWord(turns, 'record', record.role ?? record.type);
      return false;
    }
    return true;
  };
}

export const transcripts: FileTranscripts = {
  kind: 'files',
  layout: {
    folders: /^projects(?:\/[^/]+(?:\/agent-transcripts(?:\/[^/]+(?:\/subagents)?)?)?)?$/,
    files: /^projects\/[^/]+\/agent-transcripts\/(?:[^/]+\/(?:subagents\/)?)?[^/]+\.jsonl$/,
  },
  untimed: true,
  counts: true,
  reader,
};
