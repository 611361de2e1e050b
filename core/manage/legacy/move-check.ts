// Compares the old home with the database, record by record.

import { oldProjectId } from '../../base/projects/named.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Difference, MigrationPlan, MoveCounts, MoveStatus, OldProblem } from '../../contract/legacy.ts';
import type { Unworded } from '../../contract/message.ts';
import { differences } from './differences.ts';
import { wasImported } from './import.ts';
import { type Columns, OLD_KINDS } from './old-files.ts';
import { isOldHome, type OldEntry, readOldHome } from './old-home.ts';
import { unmatchedProjects } from './project-names.ts';

type State = Exclude<keyof MoveCounts, 'legacy'>;

interface Checked {
  entry: OldEntry;
  state: State;
  row?: Columns;
  diffs: Difference[];
}

function check(mio: Mio, entry: OldEntry): Checked {
  const { kind, id, projectName, columns } = entry;
  const row = mio.store.get<Columns>(`SELECT * FROM ${kind.table} WHERE id = ?`, id);
  if (!row) return { entry, state: wasImported(mio, entry) ? 'removed' : 'toCreate', diffs: [] };
  const expected = {
    ...columns,
    created_at: entry.time,
    project_id: projectName && oldProjectId(mio.store, projectName),
  };
  // A record without a time got its file's, which may have moved since.
  const compared = Object.entries(expected).filter(([name]) => entry.isDated || !name.endsWith('_at'));
  const diffs = compared.flatMap(([name, value]) => differences(value, row[name], name));
  if (diffs.length === 0) return { entry, state: 'unchanged', row, diffs };
  const isEdited = kind.changedAt && Number(row[kind.changedAt]) > Number(columns[kind.changedAt]);
  return { entry, state: isEdited ? 'edited' : 'conflicts', row, diffs };
}

function checkHome(mio: Mio): { checked: Checked[]; problems: Unworded<OldProblem>[] } {
  const problems: Unworded<OldProblem>[] = [];
  const entries = readOldHome(mio.machine.mioHome, (problem) => problems.push(problem));
  return { checked: Array.from(entries, (entry) => check(mio, entry)), problems };
}

function countStates(checked: Checked[]): MoveCounts {
  const counts = { legacy: checked.length, unchanged: 0, edited: 0, removed: 0, toCreate: 0, conflicts: 0 };
  for (const { state } of checked) counts[state]++;
  return counts;
}

const isWhole = ({ toCreate, conflicts }: MoveCounts) => toCreate + conflicts === 0;

export function moveStatus(mio: Mio): Unworded<MoveStatus> {
  const { checked, problems } = checkHome(mio);
  const summary = countStates(checked);
  return {
    home: mio.machine.mioHome,
    hasOldHome: isOldHome(mio.machine.mioHome),
    healthy: isWhole(summary) && problems.length === 0,
    summary,
    modules: [...Map.groupBy(checked, ({ entry }) => entry.kind.name)].map(([name, group]) => {
      const counts = countStates(group);
      return { name, healthy: isWhole(counts), ...counts };
    }),
    problems,
    unmatchedProjects: unmatchedProjects(mio.store),
  };
}

/** `unchanged` and `extra` name their records without repeating them. */
export function movePlan(mio: Mio): Unworded<MigrationPlan> {
  const { checked, problems } = checkHome(mio);
  const { unchanged = [], toCreate = [], conflicts = [] } = Object.groupBy(checked, ({ state }) => state);
  const oldIds = new Set(checked.map(({ entry }) => entry.id));
  const tables = new Set(OLD_KINDS.map(({ table }) => table));
  const stored = [...tables].flatMap((table) => mio.store.all<{ id: string }>(`SELECT id FROM ${table}`));
  const extra = stored.filter(({ id }) => !oldIds.has(id));
  return {
    schemaVersion: 1,
    ready: conflicts.length === 0,
    unchanged: unchanged.map(({ entry }) => ({ id: entry.id })),
    toCreate: toCreate.map(({ entry }) => ({ ...entry.record, id: entry.id })),
    extra,
    conflicts: conflicts.map(({ entry, row, diffs }) => ({ id: entry.id, legacy: entry.record, modular: row, diffs })),
    summary: { ...countStates(checked), modular: stored.length, extra: extra.length },
    problems,
  };
}
