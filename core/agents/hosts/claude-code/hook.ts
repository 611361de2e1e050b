import { commonAnswer, commonCall, filesOf, hookEvent, isLike, SESSION_TOOLS, textOf } from '../../hooks/payload.ts';
import type { HookEvent, HookProtocol, Moment, Payload } from '../../hooks/protocol.ts';

/** A waiter wakes nothing after its timeout, and the host's timers overflow at 24 days. */
const WAITER_SECONDS = 20 * 86_400;

const waiter = (name: string): HookEvent => ({
  name,
  timeoutSeconds: WAITER_SECONDS,
  asyncRewake: true,
  args: ['--wait'],
});

export function claudeMoment(payload: Payload): Moment | undefined {
  const tool = textOf(payload.tool_name) ?? '';
  switch (payload.hook_event_name) {
    case 'SessionStart':
      return { type: 'start', cause: textOf(payload.source) };
    case 'UserPromptSubmit':
      return { type: 'prompt', prompt: textOf(payload.prompt) ?? '' };
    case 'PreToolUse':
      return { type: 'mio-call' };
    case 'PostToolUse':
      if (tool === 'Read') return { type: 'tool', read: filesOf(payload.tool_input) };
      return { type: 'tool', edited: /Edit$|^Write$/.test(tool) ? filesOf(payload.tool_input) : [] };
    case 'PostToolUseFailure':
      return payload.is_interrupt ? undefined : { type: 'tool', failure: textOf(payload.error) };
    case 'Notification':
      return isLike(payload.notification_type, /^(permission_prompt|elicitation_dialog)$/)
        ? { type: 'waiting' }
        : undefined;
    case 'Stop':
      return { type: 'stop', ending: 'success' };
    case 'StopFailure':
      return { type: 'stop', ending: 'failure' };
    case 'Interrupt':
      return { type: 'stop', ending: 'aborted' };
    case 'SessionEnd':
      return { type: 'end' };
    default:
      return undefined;
  }
}

export const hook: HookProtocol = {
  events: [
    hookEvent('SessionStart'),
    waiter('SessionStart'),
    hookEvent('UserPromptSubmit'),
    // For a turn that ends without a Stop: the host ignores a waiter that Interrupt or StopFailure starts.
    waiter('UserPromptSubmit'),
    hookEvent('PreToolUse', `mcp__mio__${SESSION_TOOLS}`),
    hookEvent('PostToolUse', 'Bash|PowerShell|Read|Edit|MultiEdit|Write|NotebookEdit|AskUserQuestion|ExitPlanMode'),
    hookEvent('PostToolUseFailure', 'Bash|PowerShell'),
    hookEvent('Notification', 'permission_prompt|elicitation_dialog'),
    hookEvent('Stop'),
    waiter('Stop'),
    hookEvent('StopFailure'),
    hookEvent('Interrupt'),
    hookEvent('SessionEnd'),
  ],
  read(payload, env) {
    // Cursor also runs the hooks in Claude Code's settings.
    if ('cursor_version' in payload) return undefined;
    const call = commonCall(payload, claudeMoment(payload));
    return call && { ...call, headless: env.CLAUDE_CODE_ENTRYPOINT?.startsWith('sdk') ?? false };
  },
  answer: commonAnswer,
};
