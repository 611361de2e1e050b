import { existsSync } from 'node:fs';
import { textOf } from '../../agents/hooks/payload.ts';
import { SESSION_ARGUMENT } from '../../agents/hooks/plugin-source.ts';
import {
  agentOfToolCall,
  configuredContext,
  startingSessionVariable,
  workspacesOfToolCall,
} from '../../agents/hosts/identify.ts';
import { locate } from '../../base/projects/locate.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Caller } from '../../contract/caller.ts';
import { hostProcess } from '../../supervision/processes/host-process.ts';
import { reachOf } from '../../supervision/sessions/ability.ts';
import { callingSession } from '../../supervision/sessions/calling.ts';
import { findSession } from '../../supervision/sessions/sessions.ts';

interface ToolCall {
  arguments?: Record<string, unknown> | undefined;
  _meta?: Record<string, unknown> | undefined;
}

function unnamedSession(mio: Mio, host: string | undefined): string | undefined {
  const { env, platform } = mio.machine;
  // Only the host's own: it passes on the variables of any other host from whose shell it was started.
  const inherited = textOf(env[startingSessionVariable(host) ?? '']);
  const programs = [hostProcess(platform)].filter((pid) => pid !== undefined);
  const found = host && callingSession(mio, { host, inherited, programs, cwd: process.cwd() });
  return found ?? configuredContext(env).sessionId;
}

/** Mio's plugins add this argument. A model could too, and would gain another session's folder and rights. */
function addedSession({ store }: Mio, host: string | undefined, id: string | undefined): string | undefined {
  const known = findSession(store, id);
  return !known || (known.host === host && reachOf(host).route === 'plugin') ? id : undefined;
}

/** A host may start one sidecar for all its sessions, or start it anywhere. A session may move to another worktree. */
function folderOf({ store, machine }: Mio, sessionId: string | undefined, meta: Record<string, unknown>): string {
  const own = process.cwd();
  const known = findSession(store, sessionId)?.cwd ?? configuredContext(machine.env).workspace;
  const folders = (known ? [known] : workspacesOfToolCall(machine.env, meta)).filter((folder) => existsSync(folder));
  const rootOf = (folder: string) => locate(folder, machine.home).root;
  return folders.some((folder) => rootOf(folder) === rootOf(own)) ? own : (folders[0] ?? own);
}

/** Separates who is calling from the tool's own arguments. */
export function toolCaller(
  mio: Mio,
  clientName: string | undefined,
  { arguments: given = {}, _meta: meta = {} }: ToolCall,
): { caller: Caller; input: Record<string, unknown> } {
  const { env } = mio.machine;
  const { [SESSION_ARGUMENT]: added, ...input } = given;
  const { host, sessionId: named } = agentOfToolCall(env, clientName, meta);
  const sessionId = addedSession(mio, host, textOf(added)) ?? named ?? unnamedSession(mio, host);
  const cwd = folderOf(mio, sessionId, meta);
  return { caller: { door: 'mcp', cwd, env: { ...env }, pid: process.pid, host, sessionId }, input };
}
