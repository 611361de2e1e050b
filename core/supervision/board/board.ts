import { isRoutine } from '../../agents/turns/requests.ts';
import type { Call } from '../../base/operations/handlers.ts';
import { projectById, projectOf } from '../../base/projects/identity.ts';
import { scopedProject } from '../../base/projects/scope.ts';
import type { Mio } from '../../base/store/mio.ts';
import { isoTime } from '../../base/system/text.ts';
import type { Unworded } from '../../contract/message.ts';
import type { Scope } from '../../contract/operation.ts';
import type { Board, LiveSession, SharedFile } from '../../contract/wakes.ts';
import { pendingFor } from '../inbox/inbox.ts';
import { reachOf } from '../sessions/ability.ts';
import { findSession, isWakeable, openSessions, type SessionRow } from '../sessions/sessions.ts';

/** An older edit has probably been committed or dropped. */
const EDITING_MS = 2 * 3_600_000;

/** How long a session that only its transcript shows counts as live. */
const RECENT_MS = 10 * 60_000;

type Seen = Pick<SessionRow, 'host' | 'session_id' | 'project_id' | 'worktree' | 'branch' | 'state' | 'state_since'>;

/** Sessions whose hooks do not run: not installed, not yet trusted, or started before the install. */
function fromTranscripts(mio: Mio, projectId: string | undefined): Seen[] {
  const now = mio.machine.now();
  return mio.store
    .all<Seen & { cwd: string | null }>(
      `SELECT host, session_id, project_id, cwd, branch, max(started_at), coalesce(ended_at, started_at) AS state_since,
         iif(outcome = 'unfinished', 'working', 'idle') AS state
       FROM turns WHERE started_at > @earliest AND agent_id IS NULL AND (@projectId IS NULL OR project_id = @projectId)
         AND session_id NOT IN (SELECT session_id FROM agent_sessions WHERE hooked)
       GROUP BY session_id HAVING state_since > @recently`,
      { projectId: projectId ?? null, earliest: now - EDITING_MS, recently: now - RECENT_MS },
    )
    .map((seen) => ({ ...seen, worktree: seen.cwd && projectOf(mio, seen.cwd).root }));
}

function toLiveSession(mio: Mio, seen: Seen): LiveSession {
  const { store, machine } = mio;
  const id = seen.session_id;
  const tracked = findSession(store, id);
  const latest = store.all<{ title: string }>(
    "SELECT title FROM turns WHERE session_id = ? AND origin = 'user' AND NOT undone ORDER BY started_at DESC LIMIT 10",
    id,
  );
  const files = store.all<{ path: string }>(
    `SELECT path FROM session_edits WHERE session_id = @id AND edited_at > @since UNION
     SELECT value FROM turns, json_each(files) WHERE session_id = @id AND coalesce(ended_at, started_at) > @since`,
    { id, since: machine.now() - EDITING_MS },
  );
  return {
    host: seen.host,
    sessionId: id,
    state: seen.state,
    since: isoTime(seen.state_since),
    title: (latest.find(({ title }) => !isRoutine(title)) ?? latest[0])?.title ?? null,
    project: (seen.project_id && projectById(store, seen.project_id)?.name) || null,
    projectId: seen.project_id,
    worktree: seen.worktree,
    branch: seen.branch,
    wakeable: tracked ? isWakeable(tracked) : reachOf(seen.host).route === 'queue',
    unheard: pendingFor(mio, id).length,
    files: files.map(({ path }) => path),
  };
}

function sharedFiles(sessions: LiveSession[]): SharedFile[] {
  const edits = sessions.flatMap((session) => session.files.map((path) => ({ path, session })));
  return [...Map.groupBy(edits, ({ path, session }) => `${session.projectId}\0${path}`).values()].flatMap((group) => {
    const [first] = group;
    if (group.length < 2 || !first?.session.projectId) return [];
    return {
      path: first.path,
      projectId: first.session.projectId,
      sessionIds: group.map(({ session }) => session.sessionId),
      sameWorktree: new Set(group.map(({ session }) => session.worktree)).size < group.length,
    };
  });
}

export async function readBoard(scope: Scope, call: Call): Promise<Unworded<Board>> {
  const { mio, invoke } = call;
  const projectId = scopedProject(call, scope)?.id;
  const hooked = openSessions(mio, { projectId }).filter(({ hooked }) => hooked);
  const sessions = [...hooked, ...fromTranscripts(mio, projectId)].map((seen) => toLiveSession(mio, seen));
  const [{ jobs }, { watches }, { loops }, { goals }, { handoffs }] = await Promise.all([
    invoke('jobs.list', { ...scope, running: true, ports: true }),
    invoke('watches.list', scope, 'unworded'),
    invoke('loops.list', scope, 'unworded'),
    invoke('goals.list', scope, 'unworded'),
    invoke('handoffs.list', scope),
  ]);
  return { sessions, jobs, watches, sharedFiles: sharedFiles(sessions), loops, goals, handoffs };
}
