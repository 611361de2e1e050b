import { isAbsolute } from 'node:path';
import type { Env } from '../../base/system/machine.ts';
import type { Caller } from '../../contract/caller.ts';
import { toHostName } from '../../contract/host-names.ts';
import { parsePayload, textOf } from '../hooks/payload.ts';
import type { Payload } from '../hooks/protocol.ts';
import { ALL_HOSTS, HOSTS } from './registry.ts';

export type Agent = Pick<Caller, 'host' | 'sessionId'>;

const MAX_NAME = 60;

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
  return ALL_HOSTS.flatMap(({ name, signs: { marker = '', session = '', rootSession = '' } }) =>
    env[marker] || env[session] ? { host: name, sessionId: textOf(env[rootSession]) ?? textOf(env[session]) } : [],
  );
}

/** The agent in whose shell the CLI runs, as far as the environment alone tells. */
export function agentOfShell(env: Env): Agent {
  const named = toHostName(env.MIO_HOST);
  const { host, sessionId } = configuredContext(env);
  const signed = agentsInEnvironment(env).find((agent) => !named || agent.host === named);
  return signed ?? { host: named ?? host, sessionId };
}

/** For a host whose own process carries the id of the session that it began with, the variable that holds it. */
export function startingSessionVariable(host: string | undefined): string | undefined {
  const name = toHostName(host);
  return name && HOSTS[name].signs.sessionSetOnce && HOSTS[name].signs.session;
}

/** What a host's sandbox calls itself, if this is one. */
export function sandboxInEnvironment(env: Env): string | undefined {
  return ALL_HOSTS.map(({ signs: { sandbox = '' } }) => env[sandbox]).findLast((name) => name !== undefined);
}

/** What an agent that calls itself so is stored under: a known host's name, or else its own as one plain word. */
export function agentNamed(given: string | undefined): string | undefined {
  const words = given
    ?.slice(0, MAX_NAME)
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu);
  const name = words?.join('-');
  return toHostName(name) ?? name;
}

/** The agent that one MCP tool call names. `meta` is the call's `_meta`. */
export function agentOfToolCall(env: Env, clientName: string | undefined, meta: Payload): Agent {
  const client = ALL_HOSTS.find(({ signs }) => signs.client.test(clientName ?? ''));
  return {
    host:
      toHostName(env.MIO_HOST) ?? configuredContext(env).host ?? client?.name ?? agentNamed(env.MIO_HOST || clientName),
    sessionId: ALL_HOSTS.map(({ signs }) => signs.sessionOfCall?.(meta)).find(Boolean),
  };
}

/** The folders that the host says the session works in. */
export function workspacesOfToolCall(env: Env, meta: Payload): string[] {
  return ALL_HOSTS.flatMap(({ signs }) => signs.workspacesOfCall?.(meta, env) ?? []).filter((folder) =>
    isAbsolute(folder),
  );
}
