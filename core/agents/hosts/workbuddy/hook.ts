import { commonMoment } from '../../hooks/common-moment.ts';
import { commonAnswer, commonCall, fieldsOf, hookEvent, isLike, textOf } from '../../hooks/payload.ts';
import type { HookProtocol, Moment, Payload } from '../../hooks/protocol.ts';

function moment(payload: Payload): Moment | undefined {
  // A deferred tool is called through this one.
  if (payload.tool_name === 'DeferExecuteTool' && !isLike(fieldsOf(payload.tool_input).toolName, /^mcp__mio__/)) {
    return undefined;
  }
  // A failed command counts as a completed call here, with its exit code in the text.
  const response = payload.tool_response;
  const output = textOf(response) ?? textOf(fieldsOf(response).text) ?? '';
  const failed = isLike(payload.tool_name, /^(Bash|PowerShell)$/) && /^Exit Code: -?[1-9]/m.test(output);
  return failed ? { type: 'tool', failure: output } : commonMoment(payload);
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
    hookEvent('StopFailure'),
    hookEvent('SessionEnd'),
  ],
  read(payload) {
    const call = commonCall(payload, moment(payload));
    // Reports conflict on whether a start hook is heard, so the opening context waits for the first prompt.
    return call && { ...call, heard: call.heard && call.moment.type !== 'start' };
  },
  answer: commonAnswer,
};
