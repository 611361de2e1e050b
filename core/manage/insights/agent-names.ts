import type { Caller } from '../../contract/caller.ts';
import { toHostName } from '../../contract/host-names.ts';

/** What the old tool wrote when it did not know the agent. */
const NOBODY = new Set(['mcp', 'cli', 'unknown']);

/** One name for `claude`, `Claude-Code` and `claude-observer`. Null when the word names no agent. */
export function agentName(word: string | null | undefined): string | null {
  const name = word?.trim().replace(/-observer$/i, '');
  return !name || NOBODY.has(name) ? null : (toHostName(name) ?? name);
}

export function callingAgent({ host, door }: Caller): string {
  return host ?? (door === 'mcp' ? 'mcp' : 'cli');
}
