// The model knows English. To it, any two texts in another language mean much the same.
import { isInOtherLanguage } from '../terms/languages.ts';

/** It reads no further than this. */
const MAX_LENGTH = 2000;

/** Markup and punctuation would be a third of the tokens, and say nothing. */
export function wordsOnly(text: string): string {
  return text
    .slice(0, MAX_LENGTH)
    .replace(/[^\p{L}\p{M}\p{N}.,?':]+/gu, ' ')
    .trim();
}

export function isReadable(text: string): boolean {
  return /[a-z]{2}/i.test(text) && !isInOtherLanguage(text.slice(0, MAX_LENGTH));
}
