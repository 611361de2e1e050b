import { commonMoment } from '../../hooks/common-moment.ts';
import { commonAnswer, commonCall, hookEvent, isLike, textOf } from '../../hooks/payload.ts';
import type { HookProtocol, Moment, Payload, TurnEnding } from '../../hooks/protocol.ts';
import { fields } from '../../turns/fields.ts';

const ENDINGS: Record<string, TurnEnding> = { failed: 'failure', cancelled: 'aborted', interrupted: 'aborted' };

/** A failed command counts as a completed call here. Its exit code is in a field, or in some releases in the text. */
function shellFailure(response: unknown): string | undefined {
  const { exitCode, interrupted, error, text } = fields(response);
  if (exitCode) return interrupted ? undefined : textOf(error);
  const output = textOf(response) ?? textOf(text);
  return isLike(output, /^Exit Code: -?[1-9]/m) ? output : undefined;
}

function moment(payload: Payload): Moment | undefined {
  // A deferred tool is called through this one.
  if (payload.tool_name === 'DeferExecuteTool' && !isLike(fields(payload.tool_input).toolName, /^mcp__mio__/)) {
    return undefined;
  }
  // It also follows a provider's error and a cancel.
  if (payload.hook_event_name === 'Stop') return { type: 'stopping' };
  if (payload.hook_event_name === 'FinalStop') {
    return { type: 'stop', ending: ENDINGS[textOf(payload.final_stop_reason) ?? ''] ?? 'success', isFinal: true };
  }
  const failure = isLike(payload.tool_name, /^(Bash|PowerShell)$/) && shellFailure(payload.tool_response);
  return failure ? { type: 'tool', failure } : commonMoment(payload);
}

export const hook: HookProtocol = {
  events: [
    hookEvent('SessionStart'),
    hookEvent('UserPromptSubmit'),
    hookEvent('PreToolUse', 'mcp__mio__.*|DeferExecuteTool'),
    hookEvent('PostToolUse', 'Bash|PowerShell|Read|Edit|MultiEdit|Write'),
    hookEvent('PostToolUseFailure', 'Bash|PowerShell'),
    hookEvent('Notification', 'permission_prompt'),
    hookEvent('Stop'),
    hookEvent('FinalStop'),
    hookEvent('SessionEnd'),
  ],
  read(payload) {
    const call = commonCall(payload, moment(payload));
    // A start names no folder, so the opening context waits for the first prompt.
    return call && { ...call, heard: call.heard && call.moment.type !== 'start' };
  },
  answer: commonAnswer,
  continueWith: (text) => ({ decision: 'block', reason: text }),
};
