import { clip } from '../../../base/system/text.ts';

const QUESTION_CHARACTERS = 300;

/** How an unfinished line ends when it is a prompt, and no progress report. */
const PROMPT_END = /(?:[?？:：›»❯]|(?<![#=-])[>$#]|[?？:：] *[[(][^\])]*[\])]|\((?:Pdb|gdb|lldb)\)|\w: \(.*\))$/;

/** These ask, wherever the cursor is. */
const CHOICE =
  /[[(](?:y(?:es)?\/n(?:o)?)[^\])]*[\])]\W{0,4}(?:[yn]\W*)?$|\b(?:press|hit) (?:enter|return|any key) to (?:continue|proceed|confirm)/i;

/** Prompt libraries mark the open question, and may draw its options below. */
const MARKED = /^[?◆] +\S/;
const ANSWERED = /^[✔√◇] /;
const OPTION = /^[│ ]*[❯›>●◉◯○◻] /;

/** The question that the end of a job's output asks, if it does. `partial` is the unfinished last line. */
export function questionIn(lines: string[], partial: string | null): string | undefined {
  const shown = [...lines, partial ?? ''].map((line) => line.trim()).filter(Boolean);
  const last = shown.at(-1) ?? '';
  const isOpen = Boolean(partial?.trim());
  const marked = shown.findLastIndex((line) => MARKED.test(line));
  const below = shown.slice(marked + 1);
  const isMenu = marked >= 0 && !below.some((line) => ANSWERED.test(line)) && below.some((line) => OPTION.test(line));
  if (isMenu) return clip(shown.slice(marked).join(' | '), QUESTION_CHARACTERS);
  const end = last.slice(-QUESTION_CHARACTERS).toWellFormed();
  if (CHOICE.test(end) || (isOpen && (PROMPT_END.test(end) || MARKED.test(last)))) return end;
  return undefined;
}
