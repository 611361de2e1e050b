import { factsIn, withSubject } from '../../base/markdown/facts.ts';
import type { Call } from '../../base/operations/handlers.ts';
import type { ImportReport } from '../../contract/data.ts';
import { MioError } from '../../contract/errors.ts';
import type { Unworded } from '../../contract/message.ts';
import { say } from '../../contract/message.ts';
import type { ParsedInput } from '../../contract/operations.ts';
import { recordNote } from '../notes/record.ts';
import { annotateNote } from '../notes/writes.ts';
import { readNoteFile } from './read.ts';

const MAX_NOTES = 2000;
const MAX_CONTENT = 100_000;

type Place = Pick<ParsedInput<'data.import'>, 'scope' | 'project'>;

function contentsOf(path: string): string[] {
  const { text } = readNoteFile(path);
  const contents = factsIn(text).map(withSubject);
  if (contents.length === 0)
    throw new MioError('invalid_input', say('{path} has no paragraph or list item to import.', { path }));
  if (contents.length > MAX_NOTES || contents.some(({ length }) => length > MAX_CONTENT)) {
    throw new MioError(
      'limit_exceeded',
      say('{path} holds more than one import takes: {notes} notes of {length} characters. Split it.', {
        path,
        notes: MAX_NOTES,
        length: MAX_CONTENT,
      }),
    );
  }
  return contents;
}

/** Makes a note of each paragraph and list item, once: the file is not followed. Known notes are skipped. */
export function importMarkdown(
  path: string,
  { scope = 'project', project }: Place,
  call: Call,
): Unworded<ImportReport> {
  const { mio } = call;
  const contents = contentsOf(path);
  const blank = { kind: 'note', tags: [], paths: [], cues: [], pinned: false, scope, project };
  return mio.store.write('memory', () => {
    const added = contents.map((content) => recordNote({ ...blank, content }, call)).filter((note) => !note.duplicate);
    for (const { id } of added) annotateNote(mio, id, { file: path });
    return { imported: added.length, skipped: contents.length - added.length, problems: [] };
  });
}
