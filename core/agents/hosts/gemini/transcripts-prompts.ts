import type { Origin } from '../../../contract/turns.ts';
import { contentText, type Fields, items, text } from '../../turns/fields.ts';
import { elementText, withoutElements } from '../../turns/markup.ts';

const STEERING = 'User steering update:';
const REFERENCED_FILES = '--- Content from referenced files ---';
/** Gemini's nudges to the model, and its account of a command that the user ran with `!`. */
const HOST_MESSAGE = /^(?:System: (?:Please continue|Potential loop detected)|I ran the following shell command:\n```)/;
const EDITOR_CONTEXT = /^Here is (?:the|a summary of changes in the) user's editor context/;

/** Without hooks' context, the editor's state and the files that an `@` pulled in. */
export function typedText(message: Fields): string {
  const whole = contentText(message.displayContent) || contentText(message.content);
  const typed = withoutElements(whole, 'hook_context', 'session_context').split(REFERENCED_FILES, 1)[0]?.trim() ?? '';
  return EDITOR_CONTEXT.test(typed) ? '' : typed;
}

/** What was typed while the agent worked. The end of a background command comes in the same wrapping. */
export function hintIn(part: string): string {
  const hint = part.startsWith(STEERING) ? (elementText(part, 'user_input')?.trim() ?? '') : '';
  return hint.startsWith('[Background command') ? '' : hint;
}

export function promptOf(typed: string): { prompt: string; origin?: Origin } {
  if (typed.startsWith(STEERING)) return hintIn(typed) ? { prompt: hintIn(typed) } : { prompt: typed, origin: 'wake' };
  return HOST_MESSAGE.test(typed) ? { prompt: typed.split('\n', 1)[0] ?? '', origin: 'host' } : { prompt: typed };
}

export const isSummary = (typed: string) => /^<(?:state_snapshot|scratchpad)>/.test(typed);

/** Without thoughts, and without the bracketed fillers that stand in for a missing answer. */
export function replyText({ content }: Fields): string {
  if (!Array.isArray(content)) return text(content);
  return contentText(items(content).filter(({ thought }) => !thought)).replace(/^\[[^\]]*\]$/, '');
}
