import { type Agent, agentOfShell, agentsInEnvironment, startingSessionVariable } from '../../agents/hosts/identify.ts';
import { projectOf } from '../../base/projects/identity.ts';
import type { Mio } from '../../base/store/mio.ts';
import { processReader, programsAbove } from '../processes/host-process.ts';
import { reachOf } from './ability.ts';
import { findSession, openSessions, type SessionRow } from './sessions.ts';

interface Clues {
  host: string;
  /** The id in the caller's environment, which is as old as the caller's process. */
  inherited: string | undefined;
  /** The processes that may be its host, nearest first. */
  programs: number[];
  cwd: string;
}

const sole = (sessions: SessionRow[]) => (sessions.length === 1 ? sessions[0] : undefined);

/** Which session a call that names none comes from. No answer is better than another session's id. */
export function callingSession(mio: Mio, { host, inherited, programs, cwd }: Clues): string | undefined {
  if (inherited && findSession(mio.store, inherited)?.state !== 'gone') return inherited;
  const open = openSessions(mio, { host });
  const hostPid = programs.find((pid) => open.some(({ host_pid }) => host_pid === pid));
  const { shared } = reachOf(host);
  const possible = open.filter(({ host_pid }) =>
    hostPid ? host_pid === hostPid : shared || host_pid === null || programs.length === 0,
  );
  // Only a session in mid-turn calls anything.
  const busy = possible.filter(({ state }) => state !== 'idle');
  const [announced] = busy
    .filter(({ calling_at, turn_started_at }) => calling_at !== null && calling_at >= (turn_started_at ?? 0))
    .sort((a, b) => (b.calling_at ?? 0) - (a.calling_at ?? 0));
  const { root } = projectOf(mio, cwd);
  const isHere = ({ worktree }: SessionRow) => worktree === root;
  const found =
    announced ??
    sole(busy.filter(isHere)) ??
    (hostPid || shared ? sole(busy) : undefined) ??
    (hostPid ? sole(possible) : undefined);
  return found?.session_id ?? inherited;
}

/** The agent and session in whose shell the CLI runs, if any. It never fails a command. */
export function shellAgent(mio: Mio, cwd: string): Agent {
  const { env, platform } = mio.machine;
  const agent = agentOfShell(env);
  const signed = agentsInEnvironment(env);
  if (signed.length === 0 || (signed.length === 1 && agent.sessionId && !startingSessionVariable(agent.host)))
    return agent;
  try {
    const programs = [...programsAbove(processReader(platform), process.ppid)];
    const nearness = ({ host }: Agent) => {
      const pids = openSessions(mio, { host }).map(({ host_pid }) => host_pid);
      const index = programs.findIndex((pid) => pids.includes(pid));
      return index === -1 ? programs.length : index;
    };
    const { host, sessionId } = (!env.MIO_HOST && signed.toSorted((a, b) => nearness(a) - nearness(b))[0]) || agent;
    return { host, sessionId: host && callingSession(mio, { host, inherited: sessionId, programs, cwd }) };
  } catch {
    // A command that needs the store reports its fault; one that does not must still work.
    return agent;
  }
}
