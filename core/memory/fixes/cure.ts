// Puts into words what cured an error.

import { tellingWords } from '../../agents/turns/error-signature.ts';
import { givesCause, tellsOfChange } from '../../agents/turns/remarks.ts';
import { clip, oneLine } from '../../base/system/text.ts';
import { type Message, say } from '../../contract/message.ts';
import type { TurnStep } from '../../contract/turns.ts';

const MAX_SAID = 380;
const MAX_SENTENCES = 3;
const MAX_FILES = 3;
const MAX_COMMANDS = 3;

/** Enough of a word to know its other forms by. */
const stemsOf = (text: string) =>
  new Set(tellingWords(text).flatMap((word) => (word.length > 3 ? word.slice(0, 6) : [])));

/** How many of an error's own words a sentence has. The folders and the file say only where it struck. */
export function overlap(sentence: string, errors: string[]): number {
  const wanted = stemsOf(errors.map((line) => line.replace(/^\S+[:(]\d\S* /, '')).join('\n'));
  return stemsOf(sentence).intersection(wanted).size;
}

const isEmpty = (sentence: string) => stemsOf(sentence).size < 2 && !/\p{Script=Han}/u.test(sentence);

/** The sentences that best tell of these errors, in the order said. `others` were dealt with at the same time. */
export function bestRemarks(said: string[], errors: string[], others: string[]): string[] {
  const fitting = [...new Set(said)]
    .map((sentence) => ({ sentence, own: overlap(sentence, errors) }))
    .filter(({ sentence, own }) => own >= overlap(sentence, others) && !isEmpty(sentence));
  // One that does not name the error counts if it follows one that does, or if nothing else can be meant.
  const follows = (sentence: string) =>
    fitting.some((one) => one.own > 0 && said[said.indexOf(one.sentence) + 1] === sentence);
  const worthOf = ({ sentence, own }: (typeof fitting)[number]) =>
    Math.min(own, 3) + 1.5 * Number(givesCause(sentence)) + Number(tellsOfChange(sentence));
  const ranked = fitting
    .filter(({ sentence, own }) => own > 0 || others.length === 0 || follows(sentence))
    .sort((left, right) => worthOf(right) - worthOf(left));
  const chosen = new Set<string>();
  let room = MAX_SAID;
  for (const { sentence } of ranked) {
    if (sentence.length > room || chosen.size === MAX_SENTENCES) continue;
    chosen.add(sentence);
    room -= sentence.length;
  }
  return said.filter((sentence) => chosen.delete(sentence)).map((sentence) => sentence.replace(/(?<![.!…。！])$/, '.'));
}

export function editedFiles(steps: TurnStep[]): string[] {
  return steps.flatMap((step) => (step.type === 'edit' ? [step.path] : []));
}

/** Without what only trims its output. */
export function codeOf(command: string, limit = 160): string {
  return `\`${clip(oneLine(command.replace(/ 2>&1| *\| *(?:head|tail)\b[ \w-]*$/g, '')), limit)}\``;
}

export function commandsOf(steps: TurnStep[]): string[] {
  return steps.flatMap((step) => (step.type === 'command' ? [step.command] : [])).slice(-MAX_COMMANDS);
}

/** Completes "the agent …". */
export function summarise(steps: TurnStep[], instead: string | null, remarks: string[]): Message {
  const files = editedFiles(steps);
  const edits =
    files.length > MAX_FILES ? say('{count|# file|# files}', { count: files.length }) : clip(files.join(', '), 160);
  const deeds = [
    ...(edits ? [say('edited {edits}', { edits })] : []),
    ...commandsOf(steps).map((command) => say('ran {command}', { command: codeOf(command) })),
    ...(instead ? [say('ran {command} instead', { command: codeOf(instead, 280) })] : []),
  ];
  const said = remarks.join(' ');
  return said ? say('{deeds|; }. It said: {said}', { deeds, said }) : say('{deeds|; }', { deeds });
}
