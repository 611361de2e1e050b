import { existsSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { HostHome } from '../../agents/adapter/home.ts';
import { findHomes } from '../../agents/hosts/homes.ts';
import { HOSTS } from '../../agents/hosts/registry.ts';
import { projectOf } from '../../base/projects/identity.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import type { Env } from '../../base/system/machine.ts';
import { MioError } from '../../contract/errors.ts';
import type { HostName } from '../../contract/host-names.ts';
import { say } from '../../contract/message.ts';
import { createdAt } from '../../memory/observer/places.ts';
import { severalSessions } from '../sessions/choose.ts';

export interface PastSession {
  session_id: string;
  host: string;
  project_id: string | null;
  /** Where it began. Hosts file a session under that folder, wherever it went afterwards. */
  cwd: string | null;
}

/** By its id or the beginning of it, whether a transcript or only a hook has shown it. */
export function pastSession(store: Store, reference: string): PastSession {
  const fitting = store.all<PastSession>(
    `SELECT session_id, host, project_id, cwd, min(rank) FROM (
       SELECT session_id, host, project_id, cwd, started_at + (agent_id IS NOT NULL OR cwd IS NULL) * 2e15 AS rank
       FROM turns UNION ALL
       SELECT session_id, host, project_id, cwd, (1 + (cwd IS NULL) * 2) * 1e15 FROM agent_sessions)
     WHERE session_id >= @reference AND session_id < @reference || x'f4'
     GROUP BY session_id ORDER BY session_id LIMIT 5`,
    { reference },
  );
  const [first] = fitting;
  if (!first)
    throw new MioError(
      'not_found',
      say('There is no session {reference}. "mio sessions --all" lists them.', { reference }),
    );
  if (first.session_id !== reference && fitting.length > 1) throw severalSessions(fitting);
  return first;
}

/** The transcripts that hold a session and still exist. Undefined when Mio has never read one. */
export function transcriptsOf(store: Store, host: HostName, sessionId: string): string[] | undefined {
  const ranks = store.all<{ rank: number }>(
    'SELECT DISTINCT source_rank AS rank FROM turns WHERE session_id = ?',
    sessionId,
  );
  if (ranks.length === 0) return undefined;
  const mark = HOSTS[host].terminal?.inTranscriptPath?.(sessionId) ?? sessionId;
  const read = store.all<{ path: string; part: string }>(
    "SELECT path, part FROM transcripts WHERE host = ? AND part IN ('', ?)",
    host,
    sessionId,
  );
  const named = read.filter(({ path, part }) => (part !== '' || path.includes(mark)) && existsSync(path));
  // A turn's rank is when its transcript was created, which finds a file under any name.
  const isItsSource = ({ path }: { path: string }) => {
    const file = statSync(path, { throwIfNoEntry: false });
    return file !== undefined && ranks.some(({ rank }) => rank === createdAt(file));
  };
  return (named.length > 0 ? named : read.filter(isItsSource)).map(({ path }) => path);
}

/** What must change in `env` for the host to look in the home that holds one of `transcripts`, such as a second account's. */
export function variablesToReach(
  mio: Mio,
  host: HostName,
  transcripts: string[],
  env: Env,
): Record<string, string | null> {
  const { homes, terminal } = HOSTS[host];
  const holdsIt = ({ data }: HostHome) => transcripts.some((path) => path.startsWith(join(data, sep)));
  // A profile can lie inside the main home.
  const [home] = findHomes(mio, host, env)
    .filter(holdsIt)
    .sort((a, b) => b.data.length - a.data.length);
  const isUsedWith = (given: Env) => homes({ ...mio.machine, env: given })[0]?.data === home?.data;
  if (!home || isUsedWith(env)) return {};
  const variables = Object.entries(terminal?.variablesFor?.(home) ?? {});
  return Object.fromEntries(variables.map(([name, value]) => [name, isUsedWith({}) ? null : value]));
}

/** A folder of the session's project that still exists: its own, else the main checkout before any worktree. */
export function folderLeft(mio: Mio, { cwd, project_id }: PastSession): string | undefined {
  const sql = 'SELECT root FROM project_roots WHERE project_id = ? ORDER BY length(root)';
  const roots = mio.store.all<{ root: string }>(sql, project_id).map(({ root }) => root);
  return [...(cwd ? [cwd] : []), ...roots].find(
    (folder) => existsSync(folder) && projectOf(mio, folder).id === project_id,
  );
}
