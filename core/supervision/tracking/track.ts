import type { HookCall } from '../../agents/hooks/protocol.ts';
import { isExcluded } from '../../base/kept-out/exclusions.ts';
import { ensureProject, repositoryPath } from '../../base/projects/identity.ts';
import { realFolder } from '../../base/projects/locate.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import type { Machine } from '../../base/system/machine.ts';
import { transferWork } from '../inbox/work.ts';
import { hostProcess, processExists, processReader } from '../processes/host-process.ts';
import { deleteHistoryIn, type History } from '../sessions/history.ts';
import { CLEAR_WINDOW_MS, ensureSession, findSession, type SessionRow, updateSession } from '../sessions/sessions.ts';
import { awaitEnding, awaitUser, becomeIdle, beginTurn, carryOn, endSession, endTurn } from './session-states.ts';

/** Claude Code's /clear gives the same terminal a new session id. What ran there stays its own. */
function succeedCleared(mio: Mio, session: SessionRow): void {
  const earlier = mio.store.all<SessionRow>(
    `SELECT * FROM agent_sessions WHERE host = @host AND session_id != @session_id AND hooked
       AND ((state = 'gone' AND state_since > @recently) OR (state != 'gone' AND host_pid = @host_pid))
       AND iif(@host_pid IS NULL, worktree IS @worktree, host_pid = @host_pid)
     ORDER BY seen_at DESC`,
    { ...session, recently: mio.machine.now() - CLEAR_WINDOW_MS },
  );
  const [cleared] = earlier;
  if (!cleared || (session.host_pid === null && earlier.length > 1)) return;
  endSession(mio, cleared);
  transferWork(mio, cleared.session_id, session);
}

function noteEdits(mio: Mio, session: SessionRow, paths: string[]): void {
  const { store, machine } = mio;
  if (isExcluded(mio, session.host, { projectId: session.project_id, folder: session.cwd })) return;
  // The worktree is a real path, so the links in these are resolved too.
  const cwd = session.cwd && realFolder(session.cwd);
  for (const path of paths) {
    const kept = repositoryPath(session.worktree, cwd, realFolder(path));
    const sql = 'INSERT OR REPLACE INTO session_edits VALUES (?, ?, ?, ?)';
    store.run(sql, session.session_id, kept, session.project_id, machine.now());
  }
}

function apply(mio: Mio, session: SessionRow, { moment, subagent = false }: HookCall): void {
  const { store, machine } = mio;
  const { headless } = session;
  switch (moment.type) {
    case 'start':
      // A compaction can come in the middle of a turn.
      if (moment.cause !== 'compact' || session.state === 'gone') becomeIdle(mio, session);
      if (moment.cause === 'clear') succeedCleared(mio, session);
      if (moment.cause === 'reload') return;
      updateSession(store, session.session_id, { greeted: 0, compacted: Number(moment.cause === 'compact') });
      return;
    case 'prompt':
      if (!subagent) beginTurn(mio, session);
      return;
    case 'mio-call':
      carryOn(mio, session, subagent);
      updateSession(store, session.session_id, { calling_at: machine.now() });
      return;
    case 'tool':
      carryOn(mio, session, subagent);
      if (moment.edited?.length) noteEdits(mio, session, moment.edited);
      return;
    case 'waiting':
      if (!headless) awaitUser(mio, session);
      return;
    case 'stopping':
      if (!subagent) awaitEnding(mio, session);
      return;
    case 'stop':
      if (!subagent) endTurn(mio, session, moment.ending, { notify: !headless });
      return;
    case 'end':
      endSession(mio, session);
  }
}

/** Adds what the host's process shows. That works only during the call, while the hook's process stands below it. */
export function withHostProcess(
  { platform }: Machine,
  call: HookCall,
  headlessCommand?: RegExp,
  startedBy?: number,
): HookCall {
  const hostPid = call.hostPid ?? hostProcess(platform, startedBy);
  const command = headlessCommand && !call.headless && hostPid && processReader(platform)(hostPid)?.command;
  return { ...call, hostPid, headless: command ? headlessCommand.test(command) : call.headless };
}

/** For the hook itself. Records its call, and returns the session as it then stands. */
export function trackSession(
  mio: Mio,
  host: string,
  call: HookCall,
  headlessCommand?: RegExp,
  startedBy?: number,
): SessionRow {
  const known = findSession(mio.store, call.sessionId)?.host_pid;
  const isSameProcess = known && call.moment.type !== 'start' && processExists(known);
  const described = isSameProcess
    ? { ...call, hostPid: call.hostPid ?? known }
    : withHostProcess(mio.machine, call, headlessCommand, startedBy);
  return recordCall(mio, host, described);
}

export function recordCall(mio: Mio, host: string, call: HookCall): SessionRow {
  const { store } = mio;
  const { headless, hostPid } = call;
  return store.write('sessions', () => {
    const before = ensureSession(mio, host, call.sessionId);
    // A sub-agent may work in a worktree of its own.
    const place = call.cwd && !(call.subagent && before.cwd) ? ensureProject(mio, call.cwd) : undefined;
    const facts: Partial<SessionRow> = {
      hooked: 1,
      ...(headless !== undefined && { headless: Number(headless) }),
      host_pid: hostPid ?? null,
      ...(place && { cwd: call.cwd, project_id: place.id, worktree: place.root, branch: place.branch }),
      ...(call.planning !== undefined && !call.subagent && { planning: Number(call.planning) }),
    };
    updateSession(store, call.sessionId, facts);
    apply(mio, { ...before, ...facts }, call);
    return findSession(store, call.sessionId) as SessionRow;
  });
}

/** Notes only whether a known session is busy, so that it is woken at the right time once Mio resumes. */
export function trackWhilePaused(mio: Mio, { sessionId, moment, subagent }: HookCall): void {
  if (subagent || !['prompt', 'stop', 'end'].includes(moment.type) || !findSession(mio.store, sessionId)) return;
  mio.store.write('sessions', () => {
    const session = findSession(mio.store, sessionId);
    if (!session || session.state === 'gone') return;
    updateSession(mio.store, sessionId, { seen_at: mio.machine.now() });
    if (moment.type === 'stop') endTurn(mio, session, moment.ending, { notify: false });
    else (moment.type === 'end' ? endSession : beginTurn)(mio, session);
  });
}

export function deleteEdits(store: Store, history: History): void {
  deleteHistoryIn(store, 'session_edits', 'edited_at', history);
}
