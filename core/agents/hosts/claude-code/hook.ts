import { commonMoment } from '../../hooks/common-moment.ts';
import { commonAnswer, commonCall, hookEvent, SESSION_TOOLS } from '../../hooks/payload.ts';
import type { HookEvent, HookProtocol } from '../../hooks/protocol.ts';

/** A waiter wakes nothing after its timeout, and the host's timers overflow at 24 days. */
const WAITER_SECONDS = 20 * 86_400;

const waiter = (name: string): HookEvent => ({
  name,
  timeoutSeconds: WAITER_SECONDS,
  asyncRewake: true,
  args: ['--wait'],
});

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
    const call = commonCall(payload, commonMoment(payload));
    return call && { ...call, headless: env.CLAUDE_CODE_ENTRYPOINT?.startsWith('sdk') ?? false };
  },
  answer: commonAnswer,
};
