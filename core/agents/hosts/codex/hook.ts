import { commonMoment } from '../../hooks/common-moment.ts';
import { commandOf, commonAnswer, commonCall, filesOf, hookEvent, textOf } from '../../hooks/payload.ts';
import type { HookProtocol, Moment, Payload } from '../../hooks/protocol.ts';
import { errorLines } from '../../turns/error-lines.ts';
import { senderOf } from './transcripts-prompts.ts';

function moment(payload: Payload): Moment | undefined {
  switch (payload.hook_event_name) {
    case 'PreToolUse':
      return payload.tool_name === 'Bash' ? commonMoment(payload) : undefined;
    case 'PostToolUse': {
      if (payload.tool_name !== 'Bash') return { type: 'tool', edited: filesOf(payload.tool_input) };
      // Codex gives no exit code, so output that reads like an error is looked up. Only a known error gets an answer.
      const output = textOf(payload.tool_response) ?? '';
      return {
        type: 'tool',
        command: commandOf(payload.tool_input),
        failure: errorLines(output).length > 0 ? output : undefined,
      };
    }
    case 'PermissionRequest':
      return { type: 'waiting' };
    default:
      return commonMoment(payload);
  }
}

export const hook: HookProtocol = {
  events: [
    hookEvent('SessionStart'),
    hookEvent('UserPromptSubmit'),
    hookEvent('PreToolUse', 'Bash'),
    hookEvent('PostToolUse', 'Bash|apply_patch'),
    hookEvent('PermissionRequest'),
    hookEvent('Stop'),
    // Codex allows these two no more than three seconds.
    { name: 'Interrupt', timeoutSeconds: 3 },
    { name: 'SessionEnd', timeoutSeconds: 3 },
  ],
  headlessCommand: /codex\S* (exec|e) /,
  read: (payload) => commonCall(payload, moment(payload)),
  answer: commonAnswer,
  senderOf: (prompt) => senderOf(prompt.trimStart())?.origin,
};
