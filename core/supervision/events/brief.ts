import { clip } from '../../base/system/text.ts';

/** How much output an agent is shown unless it asks for more. */
export const BRIEF_LINES = 8;
const CHARACTERS_A_LINE = 125;

/** Fits lines into the characters allowed for `budget` lines. Short ones leave their share to the long ones. */
export function briefLines(lines: string[], budget = BRIEF_LINES): string[] {
  let left = budget * CHARACTERS_A_LINE - lines.length;
  let width = left;
  for (const [index, length] of lines
    .map((line) => line.length)
    .sort((a, b) => a - b)
    .entries()) {
    width = Math.floor(left / (lines.length - index));
    if (length > width) break;
    left -= length;
  }
  return lines.map((line) => clip(line, width));
}

/**
 * Shares `budget` lines among texts. Each keeps its first line, which says what happened, and then its last ones, or its
 * next ones where `leadsWithCause` says so.
 */
export function briefTexts(texts: string[], budget = BRIEF_LINES, leadsWithCause: boolean[] = []): string[] {
  let left = budget;
  const kept = texts.map((text, index) => {
    const [first = '', ...rest] = text.split('\n');
    const share = Math.max(1, Math.floor(left / (texts.length - index)));
    const from = leadsWithCause[index] ? 0 : Math.max(0, rest.length - (share - 1));
    const lines = [first, ...rest.slice(from, from + share - 1)];
    left -= lines.length;
    return lines;
  });
  const fitted = briefLines(kept.flat(), budget);
  return kept.map(({ length }) => fitted.splice(0, length).join('\n'));
}
