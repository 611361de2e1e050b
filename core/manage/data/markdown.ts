import { IN_PROJECT } from '../../base/projects/sql.ts';
import type { Store } from '../../base/store/store.ts';
import { hostLabel } from '../../contract/host-names.ts';
import type { Note } from '../../contract/memory.ts';
import { IS_OWN, type NoteRow, SELECT_NOTES, toNote } from '../../memory/notes/rows.ts';
import { isWhole, type Selection } from './selection.ts';

export const MARKDOWN_TITLE = '# Notes kept by Mio';
export const GLOBAL_HEADING = 'All projects';

/** All that some editor or renderer takes for the end of a line. */
const LINE_END = /\r\n|[\n\v\f\r\x85\u2028\u2029]/;

/** What some dialect may read as markup, wherever it stands. An underscore inside a word is none. */
const MARKUP = /[\\`*[\]<>&#|~$^{}]|==|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/u;
/** What parts the facts of a note, and the items of their lists. */
const SEPARATOR = /·|[,;](?: |$)/;
const OPENS_A_BLOCK = /^(?:\s|[-+=:]|\d+[.)])/;

/** Control characters become their pictures, since the file may be shown in a terminal. */
const visible = (line: string) =>
  line.replace(/[^\P{Cc}\t]/gu, (control) =>
    control < ' ' ? String.fromCharCode(0x2400 + control.charCodeAt(0)) : '\ufffd',
  );

/** More backticks than `text` has in a row. */
function fenceFor(text: string, shortest: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length + 1), shortest));
}

/** On one line, and as code if it could be read as markup or as part of this format. */
function inline(text: string): string {
  const line = visible(text.split(LINE_END).join(' ').trim());
  if (!MARKUP.test(line) && !SEPARATOR.test(line) && line !== GLOBAL_HEADING) return line;
  const fence = fenceFor(line, 1);
  const padding = line.includes('`') ? ' ' : '';
  return `${fence}${padding}${line}${padding}${fence}`;
}

/** A quotation, and within it code if it could be read as markup: nothing is escaped, so it can be copied as it is. */
function quoted(text: string): string {
  const lines = text.split(LINE_END).map(visible);
  const isPlain = lines.length === 1 && !lines.some((line) => MARKUP.test(line) || OPENS_A_BLOCK.test(line));
  const fence = isPlain ? [] : [fenceFor(text, 3)];
  return [...fence, ...lines, ...fence].map((line) => (line ? `> ${line}` : '>')).join('\n');
}

function noteAsMarkdown(note: Note): string {
  const list = (name: string, items: string[], separator: string) =>
    items.length > 0 && `${name}: ${items.map(inline).join(separator)}`;
  const facts = [
    inline(note.id),
    note.host && inline(hostLabel(note.host)),
    note.branch && `branch ${inline(note.branch)}`,
    list('tags', note.tags, ', '),
    list('paths', note.paths, ', '),
    list('cues', note.cues, '; '),
    note.pinned && 'pinned',
    note.archived && 'archived',
    note.supersededBy && `superseded by ${inline(note.supersededBy)}`,
  ];
  const heading = `### ${note.timestamp.slice(0, 10)} ${inline(note.kind)}`;
  return `\n${heading}\n\n${quoted(note.content)}\n\n${facts.filter(Boolean).join(' · ')}\n`;
}

/** Returns the number of notes. */
export function* notesAsMarkdown(store: Store, selection: Selection): Generator<string, number> {
  const notes = store
    .all<NoteRow>(`${SELECT_NOTES} WHERE ${IN_PROJECT} AND ${IS_OWN} ORDER BY project, project_id, created_at`, {
      projectId: selection.projectId,
    })
    .map((row) => toNote(isWhole(selection) ? row : { ...row, pinned: 0 }));
  yield `${MARKDOWN_TITLE}\n`;
  for (const group of Map.groupBy(notes, ({ projectId }) => projectId).values()) {
    const project = group[0]?.project;
    yield `\n## ${project ? inline(project) : GLOBAL_HEADING}\n`;
    yield* group.map(noteAsMarkdown);
  }
  return notes.length;
}
