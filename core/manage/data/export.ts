import { closeSync, existsSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { keptOut } from '../../base/kept-out/snapshot.ts';
import { realFolder } from '../../base/projects/locate.ts';
import { explainStoreError } from '../../base/store/failures.ts';
import type { Mio } from '../../base/store/mio.ts';
import { renameDurably } from '../../base/system/durable.ts';
import { newId } from '../../base/system/ids.ts';
import { readTombstones } from '../../base/tombstones/tombstones.ts';
import type { ExportFormat } from '../../contract/data.ts';
import { codeOf, MioError } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';
import { hasUnstampedEdits, stampNote } from '../../memory/notes/meeting.ts';
import { isRepositoryNote } from '../../memory/notes/rows.ts';
import { stamped } from '../../memory/notes/versions.ts';
import { notesAsMarkdown } from './markdown.ts';
import { asNote } from './merge-rows.ts';
import { EXPORT_HEADER, portableRows, RECORD_TABLES } from './portable.ts';
import { isWhole, type Selection, selectedRows } from './selection.ts';

type Wanted = Selection & { format: ExportFormat };

const line = (value: object) => `${JSON.stringify(value)}\n`;

/** Returns the number of records. */
function* selectedLines({ store }: Mio, selection: Selection): Generator<string, number> {
  let records = 0;
  yield line(EXPORT_HEADER);
  for (const entry of selectedRows(store, selection)) {
    yield line(entry);
    if (RECORD_TABLES.includes(entry.table)) records++;
  }
  return records;
}

/** Returns the number of records. */
function* jsonLines(mio: Mio): Generator<string, number> {
  const kept = keptOut(mio);
  let records = 0;
  yield line(EXPORT_HEADER);
  for (const row of readTombstones(mio.machine).all)
    if (row.type !== 'deleted') yield line({ table: 'forgotten', row: { type: row.type, id: row.id, at: row.at } });
  for (const entry of portableRows(mio.store)) {
    // It comes with its repository.
    if (entry.table === 'notes' && isRepositoryNote(String(entry.row.id))) continue;
    // A note may have been edited since the others were stamped.
    yield line(entry.table === 'notes' ? { ...entry, row: { ...entry.row, ...stamped(asNote(entry.row)) } } : entry);
    if (RECORD_TABLES.includes(entry.table)) records++;
  }
  if (Object.values(kept).some((list) => Array.isArray(list) && list.length > 0))
    yield line({ table: 'kept_out', row: kept });
  return records;
}

const NOTES_PER_WRITE = 500;

/** So that an import can tell which edits this export has seen. */
function stampNotes({ store, machine }: Mio): void {
  const due = store.all<{ id: string }>('SELECT id FROM notes').filter(({ id }) => hasUnstampedEdits(store, id));
  try {
    while (due.length > 0) {
      store.write([], () => {
        for (const { id } of due.splice(-NOTES_PER_WRITE)) stampNote(store, id);
      });
    }
  } catch (error) {
    // An export is the way off a full disk. At worst, a later import takes an edit for a rival of its forerunner.
    if (codeOf(explainStoreError(error, machine)) !== 'disk_full') throw error;
  }
}

/** In one read transaction, so that every table is from the same moment. `tally` has the count at the end. */
function* exportText(mio: Mio, wanted: Wanted, tally: { records: number }): Generator<string> {
  const { store } = mio;
  if (wanted.format === 'jsonl' && isWhole(wanted)) stampNotes(mio);
  store.db.exec('BEGIN');
  try {
    if (wanted.format === 'markdown') tally.records = yield* notesAsMarkdown(store, wanted);
    else tally.records = yield* isWhole(wanted) ? jsonLines(mio) : selectedLines(mio, wanted);
  } finally {
    if (store.db.inTransaction) store.db.exec('COMMIT');
  }
}

/** Returns the number of records written. Only where nothing else uses the store meanwhile. */
export async function exportToStream(mio: Mio, wanted: Wanted, stream: Writable): Promise<number> {
  const tally = { records: 0 };
  await pipeline(exportText(mio, wanted, tally), stream, { end: false });
  return tally.records;
}

/** Returns the number of records written. An existing file is replaced only once the new one is whole. */
export function exportToFile(mio: Mio, wanted: Wanted, path: string, overwrite: boolean): number {
  if (existsSync(path) && !overwrite)
    throw new MioError('conflict', say('{path} exists. Choose another name, or overwrite it.', { path }));
  if (existsSync(path) && realFolder(dirname(path)) === realFolder(mio.machine.mioHome)) {
    throw new MioError('conflict', say("{path} is one of Mio's own files.", { path }));
  }
  const tally = { records: 0 };
  const partial = `${path}.${newId('mio')}.partial`;
  const file = openSync(partial, 'wx', 0o600);
  try {
    try {
      for (const text of exportText(mio, wanted, tally)) writeFileSync(file, text);
    } finally {
      closeSync(file);
    }
    renameDurably(partial, path);
    return tally.records;
  } finally {
    rmSync(partial, { force: true });
  }
}
