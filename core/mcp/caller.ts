import type { Caller } from '../contract/caller.ts';
import { agentOfToolCall } from '../hosts/identify.ts';
import type { Mio } from '../store/mio.ts';

interface ToolCall {
  arguments?: Record<string, unknown> | undefined;
  _meta?: Record<string, unknown> | undefined;
}

/** Separates who is calling from the tool's own arguments. */
export function toolCaller(
  { machine }: Mio,
  clientName: string | undefined,
  call: ToolCall,
): { caller: Caller; input: Record<string, unknown> } {
  const agent = agentOfToolCall(machine.env, clientName, call._meta ?? {});
  return {
    caller: { door: 'mcp', cwd: process.cwd(), env: { ...machine.env }, pid: process.pid, ...agent },
    input: call.arguments ?? {},
  };
}
