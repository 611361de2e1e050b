import {
  commandOf,
  commonAnswer,
  commonCall,
  filesOf,
  hookEvent,
  PROMPT_OPTION,
  SESSION_TOOLS,
  textOf,
} from '../../hooks/payload.ts';
import type { HookProtocol, Moment, Payload } from '../../hooks/protocol.ts';
import { fields } from '../../turns/fields.ts';
import { promptOf } from './transcripts-prompts.ts';

function toolMoment({ tool_name: tool, tool_input: input, tool_response: response }: Payload): Moment {
  if (tool === 'read_file') return { type: 'tool', read: filesOf(input) };
  if (tool === 'write_file' || tool === 'replace') {
    return { type: 'tool', edited: fields(response).error ? [] : filesOf(input) };
  }
  const content = fields(response).llmContent;
  const text = Array.isArray(content)
    ? content.map((part) => textOf(fields(part).text)).join('\n')
    : (textOf(content) ?? '');
  const exit = text.search(/^Exit Code: -?[1-9]/m);
  const output = text.slice(0, Math.max(exit, 0)).replace(/^(<untrusted_context>\s*)?(Output: )?/, '');
  return { type: 'tool', command: commandOf(input), failure: textOf(output) };
}

function moment(payload: Payload): Moment | undefined {
  switch (payload.hook_event_name) {
    case 'SessionStart':
      return { type: 'start', cause: textOf(payload.source) };
    case 'BeforeAgent':
      // In a headless run the prompt begins with what the start hooks printed.
      return {
        type: 'prompt',
        prompt: (textOf(payload.prompt) ?? '').replace(/^<hook_context>.*?<\/hook_context>\s*/s, ''),
      };
    case 'BeforeTool':
      return { type: 'mio-call' };
    case 'AfterTool':
      return toolMoment(payload);
    case 'Notification':
      return payload.notification_type === 'ToolPermission' ? { type: 'waiting' } : undefined;
    case 'AfterAgent':
      return { type: 'stop', ending: payload.prompt_response === '[no response text]' ? 'failure' : 'success' };
    case 'SessionEnd':
      return { type: 'end' };
    default:
      return undefined;
  }
}

export const hook: HookProtocol = {
  events: [
    hookEvent('SessionStart'),
    hookEvent('BeforeAgent'),
    hookEvent('BeforeTool', `^mcp_mio_${SESSION_TOOLS}`),
    hookEvent('AfterTool', '^(run_shell_command|read_file|write_file|replace)$'),
    hookEvent('Notification'),
    hookEvent('AfterAgent'),
    hookEvent('SessionEnd'),
  ],
  headlessCommand: PROMPT_OPTION,
  read: (payload) => commonCall(payload, moment(payload)),
  answer: commonAnswer,
  continueWith: (reason) => ({ decision: 'deny', reason }),
  senderOf: (prompt) => promptOf(prompt).origin,
};
