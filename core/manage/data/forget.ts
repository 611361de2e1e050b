import { resolve } from 'node:path';
import type { Call } from '../../base/operations/handlers.ts';
import { listProjects, mergedInto } from '../../base/projects/catalog.ts';
import { projectById, projectOf } from '../../base/projects/identity.ts';
import { realFolder } from '../../base/projects/locate.ts';
import { projectKey } from '../../base/projects/portable.ts';
import { listBackups } from '../../base/store/backups.ts';
import type { Mio } from '../../base/store/mio.ts';
import { readTombstones, type Tombstone } from '../../base/tombstones/tombstones.ts';
import type { Forgotten } from '../../contract/data.ts';
import { codeOf, MioError } from '../../contract/errors.ts';
import type { Unworded } from '../../contract/message.ts';
import { say } from '../../contract/message.ts';
import { pruneLoginFiles } from '../../supervision/stacks/login-file.ts';
import { withCopy } from './backup.ts';
import { allCovered, recordsCovered } from './erase.ts';
import { carryOut } from './forgetting.ts';
import { RECORD_TABLES } from './portable.ts';

const recordTombstones = (ids: string[], at: number) => ids.map((id): Tombstone => ({ type: 'record', id, at }));

/** Forks replay turns under another session, so each record gets a tombstone of its own too, as does each twin. */
export function withRecords(mio: Mio, tombstone: Tombstone): Tombstone[] {
  const { notes, turns } = recordsCovered(mio, tombstone);
  const twins = notes.flatMap((id) => mio.store.all<{ id: string }>('SELECT id FROM note_twins WHERE note_id = ?', id));
  const others = [...notes, ...twins.map(({ id }) => id), ...turns].filter((id) => id !== tombstone.id);
  return [tombstone, ...recordTombstones(others, tombstone.at)];
}

function recordOrSession(mio: Mio, id: string, at: number): Tombstone[] | undefined {
  const type = (['record', 'session'] as const).find((type) => {
    const { notes, turns } = recordsCovered(mio, { type, id, at });
    return notes.length + turns.length > 0;
  });
  return type && withRecords(mio, { type, id, at });
}

/** By id, name or root alone: naming some file or subfolder must not cost the whole project. */
function findProjectId({ mio, caller }: Call, reference: string): string | undefined {
  const folder = realFolder(resolve(caller.cwd ?? mio.machine.home, reference));
  // The path may have passed to another repository, or this one may have come from another path.
  const here = projectOf(mio, folder);
  const found = listProjects(mio.store).filter(
    ({ id, name }) => id === reference || name === reference || (id === here.id && here.root === folder),
  );
  if (found.length <= 1) return found[0]?.id;
  throw new MioError(
    'ambiguous',
    say('"{reference}" could be any of {found|, }.', { reference, found: found.map(({ id }) => id) }),
  );
}

function projectTombstone({ store }: Mio, id: string, at: number): Tombstone {
  const remote = store.get<{ remote: string | null }>('SELECT remote FROM projects WHERE id = ?', id)?.remote ?? null;
  return { type: 'project', id, at, key: projectKey({ id, remote }) };
}

function project(call: Call, reference: string, at: number): Tombstone[] | undefined {
  const { store } = call.mio;
  const id = findProjectId(call, reference);
  if (!id) return undefined;
  // The project's tombstone would not keep out of an import what a clock that ran ahead has stamped.
  const stampedAhead = RECORD_TABLES.filter((table) => table !== 'notes' && store.columns(table).includes('created_at'))
    .flatMap((table) =>
      store.all<{ id: string }>(`SELECT id FROM ${table} WHERE project_id = ? AND created_at > ?`, id, at),
    )
    .map((row) => row.id);
  return [
    ...withRecords(call.mio, projectTombstone(call.mio, id, at)),
    ...recordTombstones(stampedAhead, at),
    ...mergedInto(store, id).map((merged) => projectTombstone(call.mio, merged, at)),
  ];
}

/** A restore takes newer records out of the store, and leaves them in a backup. */
function inBackups(mio: Mio, id: string, at: number): Tombstone[] | undefined {
  for (const { path } of listBackups(mio.machine)) {
    try {
      const found = withCopy(mio, path, (copy) => recordOrSession(copy, id, at));
      if (found) return found;
    } catch (error) {
      if (codeOf(error) !== 'store_corrupt') throw error;
    }
  }
  return undefined;
}

function tombstonesFor(call: Call, reference: string): Tombstone[] {
  const { mio } = call;
  const { store, machine } = mio;
  const at = machine.now();
  const found = recordOrSession(mio, reference, at) ?? project(call, reference, at);
  if (found) return found;
  const isForgotten = ({ type, id }: Tombstone) => id === reference && type !== 'expired' && type !== 'deleted';
  if (readTombstones(machine).all.some(isForgotten)) return [];
  const backedUp = inBackups(mio, reference, at);
  if (backedUp) return backedUp;
  const fix = store.get<{ turn_id: string }>('SELECT turn_id FROM fixes WHERE id = ?', reference);
  const advice = fix
    ? say('It is a fix, which goes with its turn: forget {turnId}.', { turnId: fix.turn_id })
    : say('Give a whole id.');
  throw new MioError(
    'not_found',
    say('"{reference}" is no note, turn, session or project. {advice}', { reference, advice }),
  );
}

/** Jobs keep their logs outside the database. */
async function removeJobs({ mio, invoke }: Call, projects: string[]): Promise<void> {
  for (const project of projects) {
    const { jobs } = await invoke('jobs.list', { project, running: true });
    const { active, paused } = await invoke('watches.summary', { project });
    if (jobs.length + active + paused > 0) {
      throw new MioError('conflict', say('That project has running jobs or open watches. Stop and close them first.'));
    }
  }
  for (const project of projects) {
    for (const { id } of mio.store.all<{ id: string }>('SELECT id FROM jobs WHERE project_id = ?', project)) {
      await invoke('jobs.remove', { id });
    }
  }
}

export async function forget(references: string[], call: Call): Promise<Unworded<Forgotten>> {
  const { mio } = call;
  const { store } = mio;
  const tombstones = references.flatMap((reference) => tombstonesFor(call, reference));
  const projects = tombstones.filter(({ type, id }) => type === 'project' && projectById(store, id)?.id === id);
  await removeJobs(call, [...new Set(projects.map(({ id }) => id))]);
  const outdated = store.all<{ id: string }>(
    'SELECT id FROM notes WHERE superseded_by IN (SELECT value FROM json_each(?)) AND archived_at IS NULL',
    JSON.stringify(allCovered(mio, tombstones).notes),
  );
  const { notes, turns, unreached } = await carryOut(mio, tombstones);
  pruneLoginFiles(mio);
  const isArchived = (id: string) => store.get('SELECT 1 FROM notes WHERE id = ? AND archived_at IS NOT NULL', id);
  return {
    notes: notes.length,
    turns: turns.length,
    archived: outdated.map(({ id }) => id).filter(isArchived),
    unreached,
  };
}
