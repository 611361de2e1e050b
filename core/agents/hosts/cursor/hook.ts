import { commandOf, filesOf, hookEvent, parsePayload, textOf } from '../../hooks/payload.ts';
import type { HookProtocol, Moment, Payload } from '../../hooks/protocol.ts';

/** A command that exits with an error can count as a completed call, whose result is JSON inside a string. */
function shellFailure(result: unknown): string | undefined {
  const { exitCode, output, stdout, stderr } = parsePayload(textOf(result) ?? '');
  return exitCode ? textOf([output, stdout, stderr].filter(textOf).join('\n')) : undefined;
}

function moment(payload: Payload): Moment | undefined {
  switch (payload.hook_event_name) {
    case 'sessionStart':
      return { type: 'start' };
    case 'beforeSubmitPrompt':
      return { type: 'prompt', prompt: textOf(payload.prompt) ?? '' };
    case 'postToolUse':
      if (payload.tool_name === 'Shell')
        return { type: 'tool', command: commandOf(payload.tool_input), failure: shellFailure(payload.tool_output) };
      if (payload.tool_name === 'Read') return { type: 'tool', read: filesOf(payload.tool_input) };
      return { type: 'tool', edited: payload.tool_name === 'Write' ? filesOf(payload.tool_input) : [] };
    case 'postToolUseFailure':
      // After an interrupt no model reads the answer, so a message given to it would be lost.
      return payload.is_interrupt ? undefined : { type: 'tool', failure: textOf(payload.error_message) };
    case 'stop': {
      const { status } = payload;
      return { type: 'stop', ending: status === 'error' ? 'failure' : status === 'aborted' ? 'aborted' : 'success' };
    }
    case 'sessionEnd':
      return { type: 'end' };
    default:
      return undefined;
  }
}

export const hook: HookProtocol = {
  events: [
    hookEvent('sessionStart'),
    hookEvent('beforeSubmitPrompt'),
    hookEvent('postToolUse', 'Shell|Read|Write'),
    hookEvent('postToolUseFailure', 'Shell'),
    hookEvent('stop'),
    hookEvent('sessionEnd'),
  ],
  read(payload) {
    const sessionId = textOf(payload.conversation_id ?? payload.session_id);
    const now = moment(payload);
    if (!sessionId || !now) return undefined;
    const root = Array.isArray(payload.workspace_roots) ? textOf(payload.workspace_roots[0]) : undefined;
    return {
      sessionId,
      // On Windows a root is written as in a URL: /c:/code/shop.
      cwd: root?.replace(/^\/(?=[a-z]:)/i, '') ?? textOf(payload.cwd),
      moment: now,
      // The editor passes on what a prompt's hook adds, and its local runner drops it.
      heard: now.type === 'prompt' ? 'perhaps' : now.type === 'start' || now.type === 'tool',
    };
  },
  answer(context, payload) {
    const added = context ? { additional_context: context } : {};
    return payload.hook_event_name === 'beforeSubmitPrompt' ? { continue: true, ...added } : added;
  },
  continueWith: (text) => ({ followup_message: text }),
};
