// After an upgrade, takes what today's rules call a secret out of the store, each backup and the logs. It goes in
// small steps, and whoever comes next goes on from the cursor.

import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import Database from 'better-sqlite3';
import { listBackups } from '../../base/store/backups.ts';
import { MIGRATIONS } from '../../base/store/migrations/index.ts';
import type { Mio } from '../../base/store/mio.ts';
import { Store } from '../../base/store/store.ts';
import type { NoteChanges } from '../../contract/memory.ts';
import { say } from '../../contract/message.ts';
import { relearnFixes } from '../../memory/fixes/learn.ts';
import { scrubIndex } from '../../memory/index/upkeep.ts';
import { notesWithSecrets, redactNotes, reviewIfSecret } from '../../memory/notes/secrets.ts';
import { digestTurn } from '../../memory/observer/turn-indexing.ts';
import { syncWriteBack } from '../../memory/write-back/sync.ts';
import { recordEvent } from '../../supervision/events/record-event.ts';
import { deletingIfDamaged, withCopy } from './backup.ts';
import { RECORD_TOPICS } from './erase.ts';
import { giveWay } from './give-way.ts';
import { redactLogs } from './redact-logs.ts';
import { REDACTED_TABLES, redactRows } from './redact-rows.ts';

const ROWS_PER_STEP = 100;

interface Cursor {
  backup: string;
  stage: number;
  after_rowid: number;
}

interface Stage {
  table: string;
  run(store: Store, rowids: number[]): void;
}

const redactingStages = () =>
  REDACTED_TABLES.map((table): Stage => ({ table, run: (store, rowids) => redactRows(store, table, rowids) }));

function storeStages(mio: Mio): Stage[] {
  const eachId = (table: string, condition: string, work: (id: string) => void): Stage => ({
    table,
    run(store, rowids) {
      const sql = `SELECT id FROM ${table} WHERE seq IN (SELECT value FROM json_each(?)) AND ${condition}`;
      for (const { id } of store.all<{ id: string }>(sql, JSON.stringify(rowids))) work(id);
    },
  });
  return [
    ...redactingStages(),
    eachId('turns', 'seq NOT IN (SELECT seq FROM turn_terms)', (id) => digestTurn(mio, id)),
    // Errors are known by other lines than an older Mio went by.
    eachId('turns', "steps != '[]' AND NOT undone", (id) => relearnFixes(mio.store, id)),
    eachId('notes', 'true', (id) => reviewIfSecret(mio.store, id)),
  ];
}

/** Returns where to go on in this database, unless it is finished. */
function step(store: Store, stages: Stage[], cursor: Cursor): Cursor | undefined {
  const stage = stages[cursor.stage];
  if (!stage) return void scrubIndex(store);
  const sql = `SELECT rowid AS id FROM ${stage.table} WHERE rowid > ? ORDER BY rowid LIMIT ${ROWS_PER_STEP}`;
  const rowids = store.all<{ id: number }>(sql, cursor.after_rowid).map(({ id }) => id);
  stage.run(store, rowids);
  const last = rowids[ROWS_PER_STEP - 1];
  return last === undefined ? { ...cursor, stage: cursor.stage + 1, after_rowid: 0 } : { ...cursor, after_rowid: last };
}

function stepInBackup(mio: Mio, cursor: Cursor): Cursor | undefined {
  const path = listBackups(mio.machine).find((backup) => basename(backup.path) === cursor.backup)?.path ?? '';
  return deletingIfDamaged(mio, path, () => {
    const store = new Store(new Database(path, { fileMustExist: true }), MIGRATIONS.length);
    try {
      store.db.pragma('journal_mode = DELETE');
      store.db.pragma('secure_delete = ON');
      return store.write([], () => step(store, redactingStages(), cursor));
    } finally {
      store.close();
    }
  });
}

function nextBackup({ machine }: Mio, cursor: Cursor): Cursor | undefined {
  const names = listBackups(machine).map(({ path }) => basename(path));
  const backup = names.sort().find((name) => name > cursor.backup);
  return backup ? { backup, stage: 0, after_rowid: 0 } : undefined;
}

function askAboutNotes(mio: Mio): void {
  const { length } = notesWithSecrets(mio.store);
  if (length === 0) return;
  const text = say(
    'A secret seems to be in {length|# older note|# older notes}. Decide on the Memory page, or run "mio note secrets".',
    { length },
  );
  const source = { source: 'store', sourceId: 'secrets', sourceName: say('Notes') } as const;
  recordEvent(mio, { type: 'warning', ...source, text, projectId: null });
}

const readCursor = ({ store }: Mio) => store.get<Cursor>('SELECT * FROM redaction_cursor');

/** Answers whether more is left. A step that two processes both take does no harm. */
function advance(mio: Mio): boolean {
  const { store } = mio;
  const cursor = readCursor(mio);
  if (!cursor) return false;
  const within = cursor.backup
    ? stepInBackup(mio, cursor)
    : store.write([], () => step(store, storeStages(mio), cursor));
  const next = within ?? nextBackup(mio, cursor);
  if (!next) redactLogs(mio.machine);
  return store.write([], () => {
    if (!isDeepStrictEqual(readCursor(mio), cursor)) return true;
    store.run('DELETE FROM redaction_cursor');
    if (next) return store.insertNew('redaction_cursor', { ...next });
    store.write([...RECORD_TOPICS, 'jobs', 'watches', 'events'], () => askAboutNotes(mio));
    return false;
  });
}

/** Until the old pages are overwritten they lie in the log, and older words in written-back blocks. */
async function dropOldCopies(mio: Mio): Promise<void> {
  await syncWriteBack(mio);
  mio.store.db.pragma('wal_checkpoint(TRUNCATE)');
}

const underWay = new WeakSet<Mio>();

/** Works until it is done or `shouldStop`. Never fails the caller: the next call tries again. */
export async function redactAnew(mio: Mio, shouldStop: () => boolean): Promise<void> {
  if (underWay.has(mio)) return;
  underWay.add(mio);
  try {
    if (!readCursor(mio)) return;
    while (advance(mio)) {
      await giveWay(mio.store);
      if (shouldStop()) return;
    }
    await dropOldCopies(mio);
  } catch (error) {
    mio.log.error('Redacting older records failed', error);
  } finally {
    underWay.delete(mio);
  }
}

export async function redactNotesEverywhere(mio: Mio, ids: string[]): Promise<NoteChanges> {
  function redactIn(database: Mio): NoteChanges {
    const changes = redactNotes(database, ids);
    if (changes.notes.length > 0) scrubIndex(database.store);
    return changes;
  }
  // The store comes last, so that a note stays listed if this is killed.
  for (const { path } of listBackups(mio.machine)) deletingIfDamaged(mio, path, () => withCopy(mio, path, redactIn));
  const changes = redactIn(mio);
  await dropOldCopies(mio);
  return changes;
}
