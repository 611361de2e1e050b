import type { Turn, TurnStep } from '../../contract/turns.ts';
import { verificationOf } from './checks.ts';
import { errorExcerpt, storedText } from './excerpts.ts';
import { asksMio, type ToolUse } from './tool-use.ts';

const MAX_COMMAND = 2000;
const MAX_NAME = 1000;
const MAX_STEPS = 300;
/** A longer script is not searched for checks. */
const MAX_PARSED_COMMAND = 20_000;

export interface ToolResult {
  failed?: boolean;
  /** Stopped or refused by the user, which is no error. */
  cancelled?: boolean;
  exitCode?: number | null;
  output?: string;
}

/** What a turn's tool calls did: redacted and cut to size. */
export interface CallSummary extends Pick<Turn, 'verification' | 'toolErrors' | 'steps'> {
  changedPaths: string[];
}

interface ToolCall {
  use: ToolUse;
  /** `use.command`, fit to store. */
  command?: string;
  result?: { state: 'worked' | 'failed' | 'cancelled'; exitCode: number | null; error?: string };
}

function stepsOf({ use, command, result }: ToolCall): TurnStep[] {
  const error = result?.error;
  if (command) return [{ type: 'command', command, exitCode: result?.exitCode ?? null, ...(error && { error }) }];
  if (error) return [{ type: 'tool-error', tool: storedText(use.name, MAX_NAME), error }];
  return result?.state === 'worked' ? (use.paths ?? []).map((path) => ({ type: 'edit', path })) : [];
}

/** The tool calls of one turn, with their results. */
export class ToolCalls {
  readonly #calls: ToolCall[] = [];
  readonly #byId = new Map<string, ToolCall>();

  get count(): number {
    return this.#calls.length;
  }

  useOf(id: string): ToolUse | undefined {
    return this.#byId.get(id)?.use;
  }

  add(id: string, use: ToolUse): void {
    const call = {
      use: { ...use, paths: use.paths?.map((path) => storedText(path, MAX_NAME)) },
      command: use.command && storedText(use.command, MAX_COMMAND),
    };
    if ((use.command?.length ?? 0) > MAX_PARSED_COMMAND) call.use.command = '';
    this.#calls.push(call);
    this.#byId.set(id, call);
  }

  /** False when there is no such call. */
  settle(id: string, { failed, cancelled, exitCode = null, output = '' }: ToolResult): boolean {
    const call = this.#byId.get(id);
    if (!call) return false;
    if (cancelled) call.result = { state: 'cancelled', exitCode: null };
    else if (!failed && !exitCode) call.result = { state: 'worked', exitCode: call.use.isBackground ? null : exitCode };
    else call.result = { state: 'failed', exitCode, error: asksMio(call.use) ? undefined : errorExcerpt(output) };
    return true;
  }

  /** `modelFailure` is the error that ended the turn, if one did. */
  summary(modelFailure: string): CallSummary {
    const steps = this.#calls.flatMap(stepsOf);
    if (modelFailure) steps.push({ type: 'tool-error', tool: 'model', error: errorExcerpt(modelFailure) });
    const edited = steps.flatMap((step) => (step.type === 'edit' ? [step.path] : []));
    return {
      // Judged on whole commands, since a cut could take the `| tail` off one.
      verification: verificationOf(this.#calls.flatMap((call) => stepsOf({ ...call, command: call.use.command }))),
      toolErrors: this.#calls.filter(({ result }) => result?.state === 'failed').length,
      steps:
        steps.length > MAX_STEPS ? [...steps.slice(0, MAX_STEPS / 3), ...steps.slice((-MAX_STEPS * 2) / 3)] : steps,
      changedPaths: [...new Set(edited)].slice(0, MAX_STEPS),
    };
  }
}
