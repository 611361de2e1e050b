import type { Env } from '../../../base/system/machine.ts';
import { originOf } from '../../adapter/claude-prompts.ts';
import { commonMoment } from '../../hooks/common-moment.ts';
import { commonAnswer, commonCall, hookEvent, isLike, SESSION_TOOLS, waiterEvent } from '../../hooks/payload.ts';
import type { HookProtocol, HostRun, Payload } from '../../hooks/protocol.ts';

const waiter = (name: string) => waiterEvent(name, { asyncRewake: true });

/** Stream and print mode keep an entry point that they inherit, unless it is `cli`. */
const isProgramDriven = (env: Env) => /^sdk|github-action/.test(env.CLAUDE_CODE_ENTRYPOINT ?? '');

function streams(words: string[], option: string): boolean {
  return words.some(
    (word, index) => word === `${option}=stream-json` || (word === option && words[index + 1] === 'stream-json'),
  );
}

function promptSource(env: Env, { words, hasTerminal }: HostRun): 'terminal' | 'stream' | undefined {
  if (!env.CLAUDE_CODE_ENTRYPOINT || isProgramDriven(env)) return undefined;
  // The desktop app and the editors hold a session open this way.
  if (streams(words, '--input-format')) return 'stream';
  const prints = words.includes('-p') || words.includes('--print');
  return !prints && (env.CLAUDE_CODE_ENTRYPOINT === 'cli' || hasTerminal) ? 'terminal' : undefined;
}

/**
 * Cursor, VS Code and Copilot CLI also run the hooks in Claude Code's settings, and would wait for a waiter to end.
 * The last two date their calls, and keep their transcripts elsewhere.
 */
function isFromAnotherHost(payload: Payload): boolean {
  const hasOwnTranscript = isLike(payload.transcript_path, /[\\/]projects[\\/][^\\/]+[\\/][^\\/]+\.jsonl$/);
  return 'cursor_version' in payload || ('timestamp' in payload && !hasOwnTranscript);
}

export const hook: HookProtocol = {
  events: [
    hookEvent('SessionStart'),
    waiter('SessionStart'),
    hookEvent('UserPromptSubmit'),
    // For a turn that ends without a Stop: the host ignores a waiter that Interrupt or StopFailure starts.
    waiter('UserPromptSubmit'),
    hookEvent('PreToolUse', `mcp__mio__${SESSION_TOOLS}`),
    hookEvent('PreToolUse', 'Bash|PowerShell'),
    hookEvent('PostToolUse', 'Bash|PowerShell|Read|Edit|MultiEdit|Write|NotebookEdit|AskUserQuestion|ExitPlanMode'),
    hookEvent('PostToolUseFailure', 'Bash|PowerShell'),
    hookEvent('Notification', 'permission_prompt|elicitation_dialog'),
    hookEvent('Stop'),
    waiter('Stop'),
    hookEvent('StopFailure'),
    hookEvent('Interrupt'),
    hookEvent('SessionEnd'),
  ],
  headlessCommand: /^(?!.* --input-format[ =]stream-json).*claude\S* (.* )?(-p|--print)( |$)/s,
  waiting: { pidVariable: 'CLAUDE_PID', promptSource },
  variables: ['CLAUDE_CODE_ENTRYPOINT'],
  read(payload, env) {
    if (isFromAnotherHost(payload)) return undefined;
    const call = commonCall(payload, commonMoment(payload));
    if (isProgramDriven(env)) return call && { ...call, headless: true };
    // What the command line showed at the start holds for the calls after it.
    return call?.moment.type === 'start' ? { ...call, headless: false } : call;
  },
  senderOf: (prompt) => originOf({}, prompt.trimStart()),
  answer: commonAnswer,
};
