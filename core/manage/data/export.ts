import { closeSync, existsSync, fsyncSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { realFolder } from '../../base/projects/locate.ts';
import type { Mio } from '../../base/store/mio.ts';
import { oneLine } from '../../base/system/text.ts';
import { readTombstones } from '../../base/tombstones/tombstones.ts';
import { MioError } from '../../contract/errors.ts';
import { hostLabel } from '../../contract/host-names.ts';
import type { Note } from '../../contract/memory.ts';
import { type NoteRow, SELECT_NOTES, toNote } from '../../memory/notes/rows.ts';
import { EXPORT_HEADER, portableRows, RECORD_TABLES } from './portable.ts';

type Write = (text: string) => void;

function writeJsonLines({ store, machine }: Mio, write: Write): number {
  let records = 0;
  write(`${JSON.stringify(EXPORT_HEADER)}\n`);
  for (const row of readTombstones(machine).all.filter(({ type }) => type !== 'deleted'))
    write(`${JSON.stringify({ table: 'forgotten', row })}\n`);
  for (const entry of portableRows(store)) {
    write(`${JSON.stringify(entry)}\n`);
    if (RECORD_TABLES.includes(entry.table)) records++;
  }
  return records;
}

function noteAsMarkdown(note: Note): string {
  const facts = [
    note.id,
    note.host && hostLabel(note.host),
    note.branch && `branch ${note.branch}`,
    note.tags.length > 0 && `tags: ${note.tags.join(', ')}`,
    note.paths.length > 0 && `paths: ${note.paths.join(', ')}`,
    note.cues.length > 0 && `cues: ${note.cues.join('; ')}`,
    note.pinned && 'pinned',
    note.archived && 'archived',
    note.supersededBy && `superseded by ${note.supersededBy}`,
  ];
  // Quoted, so that a heading or an open code fence in one note cannot swallow the next.
  const quoted = note.content.split(/\r?\n/).map((line) => `> ${line}`.trimEnd());
  const heading = `### ${note.timestamp.slice(0, 10)} ${oneLine(note.kind)}`;
  return `\n${heading}\n\n${quoted.join('\n')}\n\n${oneLine(facts.filter(Boolean).join(' · '))}\n`;
}

function writeMarkdown({ store }: Mio, write: Write): number {
  const notes = store.all<NoteRow>(`${SELECT_NOTES} ORDER BY project, project_id, created_at`).map(toNote);
  write('# Notes kept by Mio\n');
  for (const group of Map.groupBy(notes, ({ projectId }) => projectId).values()) {
    write(`\n## ${oneLine(group[0]?.project ?? 'All projects')}\n${group.map(noteAsMarkdown).join('')}`);
  }
  return notes.length;
}

/** Returns the number of records written. An existing file is replaced only once the new one is whole. */
export function exportTo(mio: Mio, path: string, overwrite: boolean): number {
  if (existsSync(path) && !overwrite)
    throw new MioError('conflict', `${path} exists. Choose another name, or overwrite it.`);
  if (existsSync(path) && realFolder(dirname(path)) === realFolder(mio.machine.mioHome)) {
    throw new MioError('conflict', `${path} is one of Mio's own files.`);
  }
  const writeAll = /\.(md|markdown)$/i.test(path) ? writeMarkdown : writeJsonLines;
  const partial = `${path}.partial`;
  const file = openSync(partial, 'w', 0o600);
  try {
    // One read transaction, so that every table is from the same moment.
    const exported = mio.store.db.transaction(() => writeAll(mio, (text) => writeFileSync(file, text)))();
    fsyncSync(file);
    renameSync(partial, path);
    return exported;
  } finally {
    closeSync(file);
    rmSync(partial, { force: true });
  }
}
