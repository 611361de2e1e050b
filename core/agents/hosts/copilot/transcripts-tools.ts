import type { TurnDraft } from '../../turns/draft.ts';
import { type Fields, fields, integer, parseFields, text } from '../../turns/fields.ts';
import { type ToolUse, toolUse } from '../../turns/tool-use.ts';
import { shellEnding } from './shell.ts';

const HOOK_CONTEXT = /\n\nTool "[^"\n]+" succeeded\. Additional guidance from /;
const STILL_RUNNING = /<command (?:with|started in [a-z ]*background with) shellId: ([^\s>]+)/;

/** A question is a form, whose fields list the choices. */
function questionIn({ question, message, choices, requestedSchema }: Fields): Fields {
  const properties = Object.values(fields(fields(requestedSchema).properties));
  return { question: question ?? message, choices: choices ?? properties.flatMap((one) => fields(one).enum ?? []) };
}

function useOf(name: string, input: unknown): ToolUse {
  const given = fields(parseFields(input));
  if (name === 'ask_user') return toolUse(name, questionIn(given));
  if (name === 'exit_plan_mode') return toolUse(name, { plan: given.summary });
  // A sub-agent's report is read from its own messages, since the result may only say that it has started.
  return name === 'task' ? { name } : toolUse(name, input);
}

/** The calls of one turn. A slow command is left running, and a later call reads how it ended. */
export class Calls {
  readonly #turn: TurnDraft;
  /** By shell, the call that started a command in it; and by call, the shell that it reads. */
  readonly #running = new Map<string, string>();
  readonly #reading = new Map<string, string>();

  constructor(turn: TurnDraft) {
    this.#turn = turn;
  }

  request({ toolCallId, name, arguments: input }: Fields): void {
    this.#turn.call(text(toolCallId), useOf(text(name), input));
    if (/^read_(?:bash|powershell)$/.test(text(name))) this.#reading.set(text(toolCallId), text(fields(input).shellId));
  }

  complete({ toolCallId, success, result, error, shellExecution }: Fields): void {
    const id = text(toolCallId);
    const use = this.#turn.useOf(id);
    const { message, code } = fields(error);
    const whole = text(message) || (text(fields(result).content).split(HOOK_CONTEXT, 1)[0] ?? '');
    const ending = shellEnding(whole);
    const exitCode = integer(fields(shellExecution).exitCode) ?? ending.exitCode;
    const shell = use?.command && exitCode === null ? STILL_RUNNING.exec(whole)?.[1] : undefined;
    if (shell) {
      this.#running.set(shell, id);
      return;
    }
    const started = this.#running.get(this.#reading.get(id) ?? '');
    if (started && exitCode !== null) this.#turn.result(started, { exitCode, output: ending.output });
    const isRefusedPlan = use?.name === 'exit_plan_mode' && !whole.startsWith('Plan approved');
    this.#turn.result(id, {
      cancelled: code === 'denied' || code === 'rejected' || isRefusedPlan,
      failed: success === false,
      ...(use?.command ? { exitCode, output: ending.output } : { output: whole }),
      details: { answer: /^User (?:responded|selected):\s*(.+)/s.exec(whole)?.[1] },
    });
  }
}
