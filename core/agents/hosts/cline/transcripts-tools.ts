import { expectStep } from '../../adapter/transcripts-drift.ts';
import type { TurnDraft } from '../../turns/draft.ts';
import { contentText, type Fields, fields, items, numberIn, parseFields, text } from '../../turns/fields.ts';
import type { TurnRecorder } from '../../turns/recorder.ts';
import { commandLine, toolUse } from '../../turns/tool-use.ts';
import { printedBy } from './words.ts';

const REFUSED = /\b(?:denied|rejected) by (?:the )?user|\buser (?:denied|rejected)/i;

/** One call can run several commands, and each is a step. */
const stepId = (callId: string, index: number) => (index === 0 ? callId : `${callId}#${index}`);

function commandsIn(input: unknown): string[] {
  const { commands, command } = fields(input);
  return [commands ?? command ?? input]
    .flat()
    .map((one) => text(one) || commandLine([fields(one).command, fields(one).args ?? []].flat()));
}

export function takeCall(turn: TurnDraft, { id, name, input }: Fields): void {
  if (name === 'run_commands') {
    for (const [index, command] of commandsIn(input).entries())
      turn.call(stepId(text(id), index), { ...toolUse('shell', { command }), name });
  } else if (name === 'submit_and_exit') {
    turn.say(text(fields(input).summary));
    turn.end('success');
  } else {
    const usualName = name === 'editor' ? 'edit' : name === 'spawn_agent' ? 'subagent' : text(name);
    turn.call(text(id), { ...toolUse(usualName, input), name: text(name) });
  }
}

export function takeResult(turns: TurnRecorder, turn: TurnDraft, block: Fields): void {
  const id = text(block.tool_use_id);
  const name = turn.useOf(id)?.name;
  const runs = items(block.content).filter((run) => 'success' in run);
  if (runs.some(({ error }) => text(error).startsWith('Command exited'))) expectStep(turns, id);
  if (name === 'run_commands' && runs.length > 0) {
    for (const [index, run] of runs.entries()) {
      const exitCode = run.success ? 0 : numberIn(text(run.error), /exited with code (-?\d{1,10})/);
      turn.result(stepId(id, index), { failed: !run.success, exitCode, output: printedBy(run) });
    }
    return;
  }
  const whole = contentText(block.content);
  const given = runs.find(({ success }) => !success) ?? fields(parseFields(whole));
  const failed = block.is_error === true || given.success === false;
  const output = failed ? text(given.error) || whole : name === 'spawn_agent' ? text(given.text) : whole;
  turn.result(id, {
    failed,
    cancelled: block.is_error === true && REFUSED.test(output),
    output,
    details: name === 'ask_question' ? { answer: whole } : undefined,
  });
}
