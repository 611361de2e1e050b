import { commonMoment } from '../../hooks/common-moment.ts';
import { commandOf, commonAnswer, commonCall, filesOf, hookEvent, isLike, textOf } from '../../hooks/payload.ts';
import type { HookProtocol, Moment, Payload } from '../../hooks/protocol.ts';
import { fields } from '../../turns/fields.ts';

const EDIT_TOOL =
  /^(?:create_file|apply_patch|insert_edit_into_file|(?:multi_)?replace_string_in_file|edit_notebook_file)$/;

function toolMoment({ tool_name: tool, tool_input: input, tool_response: response }: Payload): Moment {
  if (tool === 'read_file') return { type: 'tool', read: filesOf(input) };
  if (isLike(tool, EDIT_TOOL)) {
    return { type: 'tool', edited: [fields(input).replacements ?? input].flat().flatMap(filesOf) };
  }
  if (tool !== 'run_in_terminal') return { type: 'tool' };
  const output = textOf(response) ?? '';
  const exit = output.search(/^Command exited with code -?[1-9]/m);
  return { type: 'tool', command: commandOf(input), failure: textOf(output.slice(0, Math.max(exit, 0)).trim()) };
}

export const hook: HookProtocol = {
  // It ignores matchers, so a hook before tools would hold up every call. Mio's own calls name their session anyway.
  events: [hookEvent('SessionStart'), hookEvent('UserPromptSubmit'), hookEvent('PostToolUse'), hookEvent('Stop')],
  read: (payload) =>
    commonCall(payload, payload.hook_event_name === 'PostToolUse' ? toolMoment(payload) : commonMoment(payload)),
  answer: commonAnswer,
  continueWith: (reason) => ({ hookSpecificOutput: { hookEventName: 'Stop', decision: 'block', reason } }),
};
