import { basename, parse, sep } from 'node:path';
import type { FileTranscripts, RecordReader } from '../../adapter/transcripts.ts';
import { expectStep, expectWord, warnOfWord } from '../../adapter/transcripts-drift.ts';
import { contentText, fields, items, text } from '../../turns/fields.ts';
import { elementText } from '../../turns/markup.ts';
import type { TurnRecorder } from '../../turns/recorder.ts';
import { toolUse } from '../../turns/tool-use.ts';
import { findWorkspace } from './transcripts-workspace.ts';

function reader(turns: TurnRecorder, path: string): RecordReader {
  const sessionId = basename(path, '.jsonl');
  const folders = path.split(sep);
  const cwd = findWorkspace(folders[folders.lastIndexOf('agent-transcripts') - 1] ?? '', parse(path).root);

  return (record) => {
    const { content } = fields(record.message);
    const said = contentText(content);
    if (record.type === 'turn_ended') {
      expectWord(turns, 'status', record.status, /^(?:success|error|aborted)$/);
      const error = text(record.error);
      const isAborted = record.status === 'aborted' || error.startsWith('User aborted');
      turns.open?.end(record.status === 'success' ? 'success' : isAborted ? 'aborted' : 'failure', error);
    } else if (record.role === 'user') {
      const prompt = elementText(said, 'user_query') ?? (said.startsWith('<') ? '' : said);
      // Records have no ids, so a turn is known by where it begins.
      if (prompt) turns.begin({ key: `${sessionId}:${turns.position}`, sessionId, cwd }).ask(prompt);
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
    folders: /^projects(?:\/[^/]+(?:\/agent-transcripts(?:\/[^/]+)?)?)?$/,
    files: /^projects\/[^/]+\/agent-transcripts\/(?:[^/]+\/)?[^/]+\.jsonl$/,
  },
  untimed: true,
  reader,
};
