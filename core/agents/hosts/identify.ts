import { isAbsolute } from 'node:path';
import type { Env } from '../../base/system/machine.ts';
import type { Caller } from '../../contract/caller.ts';
import { type HostName, toHostName } from '../../contract/host-names.ts';
import { fieldsOf, parsePayload, textOf } from '../hooks/payload.ts';

export type Agent = Pick<Caller, 'host' | 'sessionId'>;

/** What each host puts into the environment of the commands that it runs. In a sub-agent, `root` names its session. */
const SHELL_SIGNS: { host: HostName; marker?: string; session?: string; root?: string }[] = [
  { host: 'claude-code', marker: 'CLAUDECODE', session: 'CLAUDE_CODE_SESSION_ID' },
  { host: 'codex', session: 'CODEX_THREAD_ID', root: 'CODEX_SESSION_ID' },
  { host: 'gemini', marker: 'GEMINI_CLI', session: 'GEMINI_SESSION_ID' },
  { host: 'opencode', marker: 'OPENCODE', session: 'OPENCODE_SESSION_ID' },
  { host: 'pi', marker: 'PI_CODING_AGENT', session: 'PI_SESSION_ID' },
  { host: 'workbuddy', session: 'CODEBUDDY_SESSION_ID' },
  { host: 'hermes', session: 'HERMES_SESSION_ID' },
  { host: 'cursor', marker: 'CURSOR_AGENT', session: 'CURSOR_CONVERSATION_ID' },
];

const CLIENT_NAMES: [RegExp, HostName][] = [
  [/^claude(-code)?$/i, 'claude-code'],
  [/^codex/i, 'codex'],
  [/^gemini/i, 'gemini'],
  [/^opencode/i, 'opencode'],
  [/^pi$/i, 'pi'],
  [/^(work|code)buddy/i, 'workbuddy'],
  [/^hermes/i, 'hermes'],
  [/^cursor/i, 'cursor'],
];

/** The `MIO_CONTEXT` variable, which configs written for mio-agent-runtime still pass. */
export function configuredContext(env: Env): Agent & { workspace: string | undefined } {
  const { agentId, sessionId, workspace } = parsePayload(env.MIO_CONTEXT ?? '');
  const folder = textOf(workspace);
  return {
    host: toHostName(textOf(agentId)) ?? textOf(agentId),
    sessionId: textOf(sessionId),
    workspace: folder && isAbsolute(folder) ? folder : undefined,
  };
}

/** There are several when one agent was started from another's shell. */
export function agentsInEnvironment(env: Env): Agent[] {
  return SHELL_SIGNS.filter(({ marker = '', session = '' }) => env[marker] || env[session]).map(
    ({ host, session = '', root = '' }) => ({
      host,
      sessionId: textOf(env[root]) ?? textOf(env[session]),
    }),
  );
}

/** The agent in whose shell the CLI runs, as far as the environment alone tells. */
export function agentOfShell(env: Env): Agent {
  const named = toHostName(env.MIO_HOST);
  const { host, sessionId } = configuredContext(env);
  const signed = agentsInEnvironment(env).find((agent) => !named || agent.host === named);
  return signed ?? { host: named ?? host, sessionId };
}

const codexTurn = (meta: Record<string, unknown>) => fieldsOf(meta['x-codex-turn-metadata']);

/** The agent that one MCP tool call names. `meta` is the call's `_meta`. */
export function agentOfToolCall(env: Env, clientName: string | undefined, meta: Record<string, unknown>): Agent {
  const client = CLIENT_NAMES.find(([pattern]) => pattern.test(clientName ?? ''))?.[1];
  return {
    host: toHostName(env.MIO_HOST) ?? configuredContext(env).host ?? client,
    // A Codex sub-agent has a thread of its own, which nobody reads once it has finished.
    sessionId: textOf(codexTurn(meta).session_id) ?? textOf(meta.threadId ?? meta['ai.opencode/sessionID']),
  };
}

/** The folders that Codex or Cursor say the session works in. */
export function workspacesOfToolCall(env: Env, meta: Record<string, unknown>): string[] {
  const codex = Object.keys(fieldsOf(codexTurn(meta).workspaces));
  return [...codex, ...(env.WORKSPACE_FOLDER_PATHS?.split(',') ?? [])].filter((folder) => isAbsolute(folder));
}
