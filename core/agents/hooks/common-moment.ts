import { hidesFailure } from '../turns/command-steps.ts';
import { fields } from '../turns/fields.ts';
import { commandOf, filesOf, isLike, textOf } from './payload.ts';
import type { Moment, Payload } from './protocol.ts';

/** A command that is piped into `tail` ends well, whatever it printed. */
function hiddenFailure({ tool_input, tool_response }: Payload): { failure: string } | undefined {
  const { stdout, stderr } = fields(tool_response);
  const output = [stdout, stderr].filter(textOf).join('\n');
  return hidesFailure(commandOf(tool_input) ?? '', output) ? { failure: output } : undefined;
}

/** Reads the events and tool names that Claude Code began and other hosts adopted. */
export function commonMoment(payload: Payload): Moment | undefined {
  const tool = textOf(payload.tool_name) ?? '';
  switch (payload.hook_event_name) {
    case 'SessionStart':
      return { type: 'start', cause: textOf(payload.source) };
    case 'UserPromptSubmit':
      return { type: 'prompt', prompt: textOf(payload.prompt) ?? '' };
    case 'PreToolUse':
      if (/^(?:Bash|PowerShell)$/.test(tool)) return { type: 'command', command: commandOf(payload.tool_input) ?? '' };
      return { type: 'mio-call' };
    case 'PostToolUse':
      if (/^(?:Bash|PowerShell)$/.test(tool)) return { type: 'tool', edited: [], ...hiddenFailure(payload) };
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
