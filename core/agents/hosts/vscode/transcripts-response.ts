import { basename } from 'node:path';
import { warnOfWord } from '../../adapter/transcripts-drift.ts';
import type { TurnDraft } from '../../turns/draft.ts';
import { type Fields, fields, integer, items, text } from '../../turns/fields.ts';
import type { TurnRecorder } from '../../turns/recorder.ts';
import { type ToolUse, toolUse } from '../../turns/tool-use.ts';
import { pathOf } from './transcripts-workspace.ts';

const [DENIED, SKIPPED] = [0, 5];
/** An edit is shown inside a code block of its own, whose fences are left in the text around it. */
const FENCE_BEFORE = /(?:^|\n)`{3,}\w*\s*$/;
const FENCE_AFTER = /^\s*`{3,}(?:\n|$)/;

const markdownOf = (value: unknown) => text(value) || text(fields(value).value);

/** Undefined for a part that is no prose. A link to a file or a symbol stands in the middle of a sentence. */
function proseOf(part: Fields): string | undefined {
  if (part.kind === undefined) return text(part.value);
  if (part.kind === 'markdownContent' || part.kind === 'markdownVuln') return markdownOf(part.content);
  if (part.kind !== 'inlineReference') return undefined;
  const target = fields(part.inlineReference);
  return text(part.name) || text(target.name) || basename(pathOf(target.uri ?? target));
}

function useOf({ toolId, toolSpecificData, resultDetails }: Fields): ToolUse {
  const data = fields(toolSpecificData);
  const { userEdited, original } = fields(data.commandLine);
  const command = text(userEdited ?? original ?? data.command);
  if (!command) return toolUse(text(toolId), data.rawInput ?? fields(resultDetails).input);
  const input = { command, background: data.isBackground, cwd: pathOf(data.cwd) };
  return { ...toolUse('terminal', input), name: text(toolId) };
}

function takeTool(turn: TurnDraft, part: Fields, id: string): void {
  const [data, details] = [fields(part.toolSpecificData), fields(part.resultDetails)];
  const { type: confirmation } = fields(part.isConfirmed);
  turn.call(id, useOf(part));
  turn.result(id, {
    cancelled: part.isConfirmed === false || confirmation === DENIED || confirmation === SKIPPED,
    failed: details.isError === true,
    exitCode: integer(fields(data.terminalCommandState).exitCode),
    output:
      text(fields(data.terminalCommandOutput).text).replaceAll('\r\n', '\n') ||
      items(details.output)
        .map(({ isText, value }) => (isText ? text(value) : ''))
        .join('\n'),
  });
  if (data.kind === 'subagent') turn.keep({ kind: 'report', about: text(data.description), text: text(data.result) });
}

/** An edit is a part of its own, beside the call that made it. */
function takeEdit(turn: TurnDraft, part: Fields, id: string): void {
  turn.call(id, { name: 'edit', paths: [pathOf(part.uri)], isEffect: true });
  turn.result(id, {});
}

function takeAnswers(turn: TurnDraft, { questions, data }: Fields): void {
  for (const { id, title, message, options } of items(questions)) {
    const about = markdownOf(message) || text(title);
    const answer = fields(data)[text(id)];
    const { selectedValue, selectedValues, freeformValue } = fields(answer);
    const labelOf = (value: unknown) =>
      text(items(options).find((option) => option.value === value)?.label) || text(value);
    const chosen = [selectedValues ?? selectedValue ?? []].flat().map(labelOf);
    turn.keep({ kind: 'reply', about, text: chosen.join(', '), picked: true });
    turn.keep({ kind: 'reply', about, text: text(freeformValue) || text(answer) });
  }
}

function takePlan(turn: TurnDraft, { content, data }: Fields): void {
  const { rejected, feedback, action } = fields(data);
  const isRefused = rejected === true || (Boolean(feedback) && !action);
  turn.keep({ kind: 'plan', text: text(content), ...(isRefused && { refused: true }) });
  turn.keep({ kind: 'feedback', about: 'plan', text: text(feedback) });
}

/** Reads the parts of one response, as the chat shows them. */
export function takeResponse(turns: TurnRecorder, turn: TurnDraft, parts: Fields[]): void {
  let said = '';
  let isInEdit = false;
  function flush(): void {
    turn.say(said.trim());
    said = '';
  }
  for (const [index, part] of parts.entries()) {
    const prose = proseOf(part);
    if (prose !== undefined) {
      said += isInEdit ? prose.replace(FENCE_AFTER, '') : prose;
      isInEdit = false;
    } else if (part.kind === 'textEditGroup' || part.kind === 'notebookEditGroup') {
      said = said.replace(FENCE_BEFORE, '');
      flush();
      isInEdit = true;
      takeEdit(turn, part, `${index}`);
    } else if (part.kind === 'toolInvocationSerialized') {
      flush();
      takeTool(turn, part, `${index}`);
    } else if (part.kind === 'questionCarousel') takeAnswers(turn, part);
    else if (part.kind === 'planReview') takePlan(turn, part);
    else if (part.toolId || part.inlineReference || (part.uri && part.edits)) warnOfWord(turns, 'kind', part.kind);
  }
  flush();
}
