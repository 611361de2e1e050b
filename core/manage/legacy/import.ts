import { join } from 'node:path';
import { realFolder } from '../../base/projects/locate.ts';
import { namedProjectId, oldProjectId } from '../../base/projects/named.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import { readTextIfPresent } from '../../base/system/home.ts';
import { readTombstones } from '../../base/tombstones/tombstones.ts';
import type { ImportReport } from '../../contract/data.ts';
import type { OldProblem } from '../../contract/legacy.ts';
import { say, type Unworded } from '../../contract/message.ts';
import { adoptNote } from '../../memory/notes/writes.ts';
import { adoptDigestCursor, adoptInsight } from '../insights/adopt.ts';
import type { Columns } from './old-files.ts';
import { type OldEntry, readOldHome } from './old-home.ts';
import { matchOldProjects } from './project-names.ts';

/** Other writers get their turn between batches, and an interrupted import goes on where it stopped. */
const BATCH_SIZE = 500;
const MAX_SAVED_PROBLEMS = 100;

/** Whether the user has had this record in Mio and removed it, or still has it. */
export function wasImported({ store, machine }: Mio, { id, projectName, time, columns }: OldEntry): boolean {
  if (store.get('SELECT 1 FROM legacy_imported_ids WHERE id = ?', id)) return true;
  const sessionId = typeof columns.session_id === 'string' ? columns.session_id : null;
  const projectId = projectName && oldProjectId(store, projectName);
  return readTombstones(machine).covers({ id, sessionId, projectId, time });
}

function insert(mio: Mio, entry: OldEntry): boolean {
  if (wasImported(mio, entry)) return false;
  const { store } = mio;
  const { id, kind, projectName } = entry;
  const projectId = projectName && namedProjectId(mio, projectName);
  const row: Columns = { id, project_id: projectId, created_at: entry.time, ...entry.columns };
  store.run('INSERT INTO legacy_imported_ids VALUES (?)', id);
  if (kind.table === 'notes') return adoptNote(mio, row);
  if (kind.table === 'legacy_records') return store.insertNew('legacy_records', row);
  return adoptInsight(store, kind.table, row);
}

function importCursors(store: Store, folder: string, problems: Unworded<OldProblem>[]): void {
  const file = join(folder, 'digest_state.json');
  let cursors: [string, unknown][] = [];
  try {
    cursors = Object.entries(JSON.parse(readTextIfPresent(file)?.trim() || '{}'));
  } catch {
    problems.push({
      file,
      line: 0,
      message: say('The file is not a JSON object. Digests will start from the beginning.'),
    });
  }
  for (const [id, time] of cursors) adoptDigestCursor(store, id, Date.parse(String(time)) || 0);
}

/** Adds what is new in a home of mio-agent-runtime. Its files are only read. */
export function importLegacyHome(mio: Mio, folder: string): Unworded<ImportReport> {
  const { store, machine } = mio;
  const result: Unworded<ImportReport> = { imported: 0, skipped: 0, problems: [] };
  const batch: OldEntry[] = [];

  function flush(): void {
    store.write(['memory', 'insights'], () => {
      for (const entry of batch.splice(0)) result[insert(mio, entry) ? 'imported' : 'skipped']++;
    });
  }

  for (const entry of readOldHome(folder, (problem) => result.problems.push(problem))) {
    if (batch.push(entry) >= BATCH_SIZE) flush();
  }
  flush();
  result.skipped += result.problems.filter(({ line }) => line > 0).length;
  store.write('insights', () => {
    importCursors(store, folder, result.problems);
    const saved = JSON.stringify(result.problems.slice(0, MAX_SAVED_PROBLEMS));
    store.run('INSERT OR REPLACE INTO legacy_imports VALUES (?, ?, ?)', realFolder(folder), saved, machine.now());
  });
  matchOldProjects(mio, null);
  return result;
}

export function hasImported(store: Store, folder: string): boolean {
  return store.get('SELECT 1 FROM legacy_imports WHERE folder = ?', realFolder(folder)) !== undefined;
}
