import { commonMoment } from '../../hooks/common-moment.ts';
import {
  commandOf,
  commonAnswer,
  commonCall,
  hookEvent,
  isLike,
  PROMPT_OPTION,
  SESSION_TOOLS,
  textOf,
} from '../../hooks/payload.ts';
import type { HookProtocol, Moment, Payload } from '../../hooks/protocol.ts';
import { fields } from '../../turns/fields.ts';
import { shellEnding } from './shell.ts';

function moment(payload: Payload): Moment | undefined {
  // A failed command counts as a completed call.
  if (payload.hook_event_name === 'PostToolUse' && commandOf(payload.tool_input)) {
    const { exitCode, output } = shellEnding(textOf(fields(payload.tool_result).text_result_for_llm) ?? '');
    if (exitCode) return { type: 'tool', failure: textOf(output) };
  }
  return commonMoment(payload);
}

// Under these names its events have Claude Code's payloads and tool names.
export const hook: HookProtocol = {
  events: [
    hookEvent('SessionStart'),
    hookEvent('UserPromptSubmit'),
    // Only this matcher sees Claude Code's names for the tools.
    hookEvent('PreToolUse', `Bash|powershell|mio-${SESSION_TOOLS}`),
    hookEvent('PostToolUse', 'bash|powershell|view|edit|create|apply_patch|ask_user|exit_plan_mode'),
    hookEvent('Notification', 'permission_prompt|elicitation_dialog'),
    // Its ErrorOccurred does not say whether it will try again, so a failed turn is taken from the transcript.
    hookEvent('Stop'),
    hookEvent('SessionEnd'),
  ],
  headlessCommand: PROMPT_OPTION,
  variables: ['COPILOT_PROJECT_DIR'],
  read(payload, env) {
    // VS Code also runs the hooks in this folder, and may have been started from Copilot's shell.
    if (!env.COPILOT_PROJECT_DIR || isLike(payload.transcript_path, /github\.copilot-chat/i)) return undefined;
    const sessionId = payload.parent_agent_id ?? payload.session_id ?? payload.sessionId;
    const call = commonCall({ ...payload, session_id: sessionId }, moment(payload));
    // A sub-agent's prompt and stop are not the session's.
    return call?.subagent && ['start', 'prompt', 'stop', 'end'].includes(call.moment.type) ? undefined : call;
  },
  answer(context, payload) {
    if (payload.hook_event_name === 'PreToolUse') return commonAnswer(context, payload);
    return context ? { additionalContext: context } : undefined;
  },
  continueWith: (reason) => ({ decision: 'block', reason }),
};
