import { commonMoment } from '../../hooks/common-moment.ts';
import { commonCall, hookEvent, PROMPT_OPTION, SESSION_TOOLS } from '../../hooks/payload.ts';
import type { HookProtocol, Moment, Payload } from '../../hooks/protocol.ts';
import { contentText } from '../../turns/fields.ts';

function moment(payload: Payload): Moment | undefined {
  switch (payload.hook_event_name) {
    case 'UserPromptSubmit':
      return { type: 'prompt', prompt: contentText(payload.prompt) };
    case 'PermissionRequest':
      return { type: 'waiting' };
    case 'PermissionResult':
      return { type: 'tool' };
    case 'PostCompact':
      return { type: 'start', cause: 'compact' };
    default:
      return commonMoment(payload);
  }
}

/** It has no `continueWith`, since a sub-agent's stop cannot be told from its session's. */
export const hook: HookProtocol = {
  events: [
    hookEvent('SessionStart'),
    hookEvent('UserPromptSubmit'),
    hookEvent('PreToolUse', `^mcp__mio__${SESSION_TOOLS}`),
    hookEvent('PostToolUse', '^(Bash|Edit|Write|Agent|AgentSwarm)$'),
    ...['PermissionRequest', 'PermissionResult', 'PostCompact', 'Stop', 'StopFailure', 'Interrupt', 'SessionEnd'].map(
      (name) => hookEvent(name),
    ),
  ],
  headlessCommand: PROMPT_OPTION,
  read(payload) {
    const call = commonCall(payload, moment(payload));
    return (
      call && { ...call, heard: call.moment.type === 'prompt', subagent: call.subagent && payload.agent_id !== 'main' }
    );
  },
  // Any other output, even an empty object, would be shown as it is.
  answer: (message) => (message ? { message } : undefined),
};
