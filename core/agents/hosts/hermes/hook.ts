import { isAbsolute } from 'node:path';
import { commonCall, filesOf, hookEvent, textOf } from '../../hooks/payload.ts';
import type { HookProtocol, Moment, Payload } from '../../hooks/protocol.ts';
import { fields } from '../../turns/fields.ts';
import { storedSession } from './stored-session.ts';
import { promptOf } from './transcripts-prompts.ts';

function moment(payload: Payload): Moment | undefined {
  const extra = fields(payload.extra);
  switch (payload.hook_event_name) {
    case 'pre_llm_call':
      return { type: 'prompt', prompt: textOf(extra.user_message) ?? '' };
    case 'pre_tool_call':
      return { type: 'mio-call' };
    case 'post_tool_call':
      return { type: 'tool', edited: filesOf(payload.tool_input) };
    // Despite its name, this one follows every turn.
    case 'on_session_end':
      return { type: 'stop', ending: extra.interrupted ? 'aborted' : extra.failed ? 'failure' : 'success' };
    case 'on_session_finalize':
      return { type: 'end' };
    default:
      return undefined;
  }
}

export const hook: HookProtocol = {
  events: [
    hookEvent('pre_llm_call'),
    hookEvent('pre_tool_call', 'mcp__?mio_.*'),
    hookEvent('post_tool_call', 'write_file|patch'),
    hookEvent('on_session_end'),
    hookEvent('on_session_finalize'),
  ],
  variables: ['HERMES_HOME', 'TERMINAL_CWD'],
  read(payload, env) {
    const call = commonCall(payload, moment(payload));
    if (!call) return undefined;
    const stored = storedSession(env, call.sessionId);
    // A sub-agent's end is not that of the session which it works for.
    if (stored.delegatedBy && call.moment.type === 'end') return undefined;
    return {
      ...call,
      sessionId: stored.delegatedBy ?? call.sessionId,
      // The payload has the process's folder, which in the desktop app and the gateway is not the session's.
      cwd: stored.cwd ?? [env.TERMINAL_CWD].find((folder) => folder && isAbsolute(folder)) ?? call.cwd,
      heard: call.moment.type === 'prompt',
      subagent: stored.delegatedBy !== undefined || fields(payload.extra).platform === 'subagent',
    };
  },
  answer: (context) => (context ? { context } : undefined),
  senderOf: (prompt) => promptOf(prompt, {}, {}).origin,
};
