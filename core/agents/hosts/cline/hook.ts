import { filesOf, hookEvent, textOf } from '../../hooks/payload.ts';
import type { HookProtocol, Moment, Payload } from '../../hooks/protocol.ts';
import { fields, items, text } from '../../turns/fields.ts';
import { printedBy } from './words.ts';

function toolMoment({ name, input, output }: Payload): Moment {
  if (name === 'read_files') return { type: 'tool', read: items(fields(input).files).flatMap(filesOf) };
  if (name === 'editor' || name === 'apply_patch') return { type: 'tool', edited: filesOf(input) };
  if (name !== 'run_commands') return { type: 'tool' };
  const runs = items(output);
  return {
    type: 'tool',
    command: textOf(runs.map(({ query }) => text(query)).join('\n')),
    failure: textOf(
      runs
        .filter(({ success }) => success === false)
        .map(printedBy)
        .join('\n'),
    ),
  };
}

function moment(payload: Payload): Moment | undefined {
  switch (payload.hookName) {
    // These come with every turn, and its own prompt hook does not.
    case 'agent_start':
    case 'agent_resume':
      return { type: 'prompt', prompt: '' };
    case 'tool_result':
      return toolMoment(fields(payload.tool_result));
    case 'agent_end':
      return { type: 'stop', ending: 'success' };
    case 'agent_error':
      return { type: 'stop', ending: 'failure' };
    case 'agent_abort':
      return { type: 'stop', ending: 'aborted' };
    default:
      return undefined;
  }
}

export const hook: HookProtocol = {
  // Its SessionShutdown comes after an interrupt, and not at the end of a session.
  events: ['TaskStart', 'TaskResume', 'PostToolUse', 'TaskComplete', 'TaskError', 'TaskCancel'].map((name) =>
    hookEvent(name),
  ),
  read(payload) {
    const sessionId = textOf(fields(payload.sessionContext).rootSessionId) ?? textOf(payload.taskId);
    const happened = moment(payload);
    const subagent = textOf(payload.parent_agent_id) !== undefined;
    // Cline waits only for the hooks around a tool.
    const heard = happened?.type === 'tool';
    if (!sessionId || !happened || (subagent && !heard)) return undefined;
    return { sessionId, cwd: textOf([payload.workspaceRoots].flat()[0]), moment: happened, heard, subagent };
  },
  answer: (contextModification) => (contextModification ? { contextModification } : undefined),
};
