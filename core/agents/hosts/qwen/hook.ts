import { commonMoment } from '../../hooks/common-moment.ts';
import {
  commandOf,
  commonAnswer,
  commonCall,
  filesOf,
  hookEvent,
  isLike,
  PROMPT_OPTION,
  SESSION_TOOLS,
  textOf,
  waiterEvent,
} from '../../hooks/payload.ts';
import type { HookProtocol, Moment, Payload } from '../../hooks/protocol.ts';
import { waiting } from './inbox.ts';
import { shellOutput } from './shell.ts';

const waiter = (name: string) => waiterEvent(name, { async: true });

function toolMoment({ tool_name: tool, tool_input: input, error }: Payload): Moment {
  if (tool === 'read_file') return { type: 'tool', read: filesOf(input) };
  if (isLike(tool, /edit$|^write_file$/)) return { type: 'tool', edited: filesOf(input) };
  return { type: 'tool', command: commandOf(input), failure: textOf(shellOutput(textOf(error) ?? '')) };
}

function moment(payload: Payload): Moment | undefined {
  // It is also sent, with no text, before each tool's result goes to the model.
  if (payload.hook_event_name === 'UserPromptSubmit' && !textOf(payload.prompt)) return undefined;
  if (payload.hook_event_name === 'StopFailure') return { type: 'stop', ending: 'failure', isFinal: true };
  if (payload.is_interrupt) return undefined;
  return isLike(payload.hook_event_name, /^PostToolUse/) ? toolMoment(payload) : commonMoment(payload);
}

export const hook: HookProtocol = {
  events: [
    hookEvent('SessionStart'),
    waiter('SessionStart'),
    hookEvent('UserPromptSubmit'),
    // What this one prints never reaches the model, so a command is looked at only after it has run.
    hookEvent('PreToolUse', `^mcp__mio__${SESSION_TOOLS}`),
    hookEvent(
      'PostToolUse',
      '^(run_shell_command|read_file|write_file|edit|notebook_edit|ask_user_question|exit_plan_mode)$',
    ),
    hookEvent('PostToolUseFailure', '^run_shell_command$'),
    hookEvent('Notification', 'permission_prompt'),
    hookEvent('Stop'),
    waiter('Stop'),
    hookEvent('StopFailure'),
    hookEvent('SessionEnd'),
  ],
  headlessCommand: PROMPT_OPTION,
  waiting,
  read: (payload) => commonCall(payload, moment(payload)),
  answer: commonAnswer,
  continueWith: (reason) => ({ decision: 'block', reason }),
};
