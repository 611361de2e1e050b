import type { Caller } from '../contract/caller.ts';
import { toHostName } from '../contract/host-names.ts';
import type { Env } from '../system/machine.ts';

export type Agent = Pick<Caller, 'host' | 'sessionId'>;

/** The agent in whose shell the CLI runs, if any. */
export function agentOfShell(env: Env): Agent {
  return { host: toHostName(env.MIO_HOST) };
}

/** The agent behind one MCP tool call. `meta` is the call's `_meta`. */
export function agentOfToolCall(env: Env, clientName: string | undefined, _meta: Record<string, unknown>): Agent {
  return { host: toHostName(env.MIO_HOST) ?? toHostName(clientName) };
}
