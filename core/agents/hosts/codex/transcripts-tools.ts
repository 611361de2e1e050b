import { unescape as unescapeUrl } from 'node:querystring';
import type { TurnDraft } from '../../turns/draft.ts';
import { contentText, type Fields, fields, integer, numberIn, parseFields, text } from '../../turns/fields.ts';
import type { ToolResult } from '../../turns/tool-calls.ts';
import { commandLine, type ToolUse, toolUse } from '../../turns/tool-use.ts';

const CANCELLED = /^(?:aborted|user cancelled|(?:exec command|patch) rejected by user)/;

/** Codex writes it as a file URL, which may be another platform's. */
function folderOf(cwd: string): string | undefined {
  return (cwd.startsWith('file://') ? unescapeUrl(cwd.replace(/^file:\/\/(?:\/(?=[a-z]:))?/i, '')) : cwd) || undefined;
}

/** The current format: a finished item tells what ran, even from inside a script. */
export function takeToolItem(turn: TurnDraft, item: Fields): void {
  const id = text(item.id);
  const failed = item.status === 'failed';
  const declined = item.status === 'declined';
  // An item can follow the end of its turn, and must not reopen it.
  const record = (use: ToolUse, result: ToolResult) => {
    if (turn.hasEnded) return;
    if (!id || !turn.hasCall(id)) turn.call(id, use);
    turn.result(id, result);
  };
  if (item.type === 'CommandExecution') {
    const exitCode = integer(item.exit_code);
    record(
      { name: 'shell', command: commandLine(item.command), folder: folderOf(text(item.cwd)) },
      { failed, cancelled: declined || exitCode === -1, exitCode, output: text(item.aggregated_output) },
    );
  } else if (item.type === 'FileChange') {
    const paths = Object.entries(fields(item.changes)).flatMap(([path, change]) => [
      path,
      text(fields(change).move_path),
    ]);
    record(
      { name: 'apply_patch', paths: paths.filter(Boolean) },
      { failed, cancelled: declined, output: text(item.stderr) },
    );
  } else if (item.type === 'McpToolCall') {
    const output = text(fields(item.error).message) || contentText(fields(item.result).content);
    record(toolUse(`mcp__${text(item.server)}__${text(item.tool)}`, item.arguments), {
      failed,
      cancelled: failed && CANCELLED.test(output),
      output,
    });
  }
}

/** The current format has no item for a question, a list of steps or a wait for a sub-agent. */
export class SpokenCalls {
  readonly #turn: TurnDraft;
  readonly #waiting = new Map<unknown, ToolUse>();

  constructor(turn: TurnDraft) {
    this.#turn = turn;
  }

  call(payload: Fields): void {
    const use = toolUse(text(payload.name), payload.arguments);
    if (use.speaking) this.#waiting.set(payload.call_id, use);
  }

  output(payload: Fields): void {
    const use = this.#waiting.get(payload.call_id);
    if (use) this.#turn.overhear(use, { output: contentText(payload.output) });
    this.#waiting.delete(payload.call_id);
  }
}

/** The legacy format: calls and their outputs as the model saw them. */
export class DirectCalls {
  readonly #turn: TurnDraft;
  /** A slow command returns early with a number, and the call that polls that number gets its exit code. */
  readonly #running = new Map<number, string>();
  readonly #polls = new Map<string, string>();

  constructor(turn: TurnDraft) {
    this.#turn = turn;
  }

  call(payload: Fields): void {
    const id = text(payload.call_id);
    const input = payload.arguments ?? payload.input ?? payload.action;
    const name = [text(payload.namespace), text(payload.name) || 'shell'].filter(Boolean).join('__');
    const polled = name === 'write_stdin' && this.#running.get(integer(parseFields(input)?.session_id) ?? -1);
    if (polled) this.#polls.set(id, polled);
    if (!this.#turn.hasCall(id)) this.#turn.call(id, toolUse(name, input));
  }

  output(payload: Fields): void {
    const id = this.#polls.get(text(payload.call_id)) ?? text(payload.call_id);
    const whole = contentText(payload.output);
    const wrapped = whole.startsWith('{"output"') ? parseFields(whole) : undefined;
    const bodyStart = whole.slice(0, 500).indexOf('Output:\n');
    const header = whole.slice(0, Math.max(bodyStart, 0));
    const running = numberIn(header, /^Process running with session ID (\d+)/m);
    if (running !== null) this.#running.set(running, id);
    this.#turn.result(id, {
      cancelled: CANCELLED.test(whole),
      failed: /^(?:apply_patch verification failed|failed to parse function|\w+ failed: )/.test(whole),
      exitCode: wrapped
        ? integer(fields(wrapped.metadata).exit_code)
        : numberIn(header, /^(?:Process exited with code|Exit code:) (-?\d+)/m),
      output: wrapped ? text(wrapped.output) : whole.slice(bodyStart < 0 ? 0 : bodyStart + 'Output:\n'.length),
    });
  }
}
