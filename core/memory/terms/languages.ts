// Telling other languages from English by their function words.
import { ukr } from 'stopword';
import lists from 'stopwords-iso' with { type: 'json' };
import { COMMON_TERMS } from './common-terms.ts';
import { fold, wordPattern, wordTerms } from './terms.ts';
import { termList } from './word-lists.ts';

const LANGUAGE_CODES = 'cs da de es fi fr id it nl no pl pt ru sv tr vi'.split(' ') as (keyof typeof lists)[];

/** One such word is chance, as "man" or "os" is in English. */
const FEWEST_SIGNS = 2;
const LEAST_SHARE = 0.2;
const LETTERS = /\p{L}/gu;
/** A character of Chinese says as much as this many letters. */
const WIDE_LETTER = 3;
/** Shorter words of English, such as "per" and "non", are far more often meant in the other language. */
const SHORTEST_BORROWED = 4;

let languages: Set<string>[] | undefined;
const isSoftwareTerm = termList(COMMON_TERMS.join(' '));

/** The lists hold words such as "state", "email" and "font", which programmers of any language mean in English. */
function isBorrowed(word: string): boolean {
  if (word.length < SHORTEST_BORROWED || !/^[a-z]+$/i.test(word)) return false;
  return isSoftwareTerm(wordTerms(word)[0] ?? '');
}

/** An abbreviation such as "CI" is no function word, nor is a number. */
const mayBeFunctionWord = (word: string) => word !== word.toUpperCase();

/** "y" and "z" are Spanish and Polish, and just as often variables. */
const isLoneLetter = (word: string) => /^[a-z]$/.test(word);

/** The function words of a text that is not in English, as they are typed. Empty for English. */
function foreignFunctionWords(text: string): string[] {
  const words = (text.match(wordPattern(text)) ?? []).filter(mayBeFunctionWord);
  const english = words.filter((word) => word.length > 1 && wordTerms(word).length === 0 && /^[a-z']+$/i.test(word));
  if (english.length >= LEAST_SHARE * 2 * words.length) return [];
  const others = words.filter((word) => wordTerms(word).length > 0 && !isBorrowed(word));
  if (others.length <= Math.max(english.length, FEWEST_SIGNS - 1)) return [];
  // The Ukrainian list of stopwords-iso lacks the commonest words.
  languages ??= [...LANGUAGE_CODES.map((code) => lists[code]), ukr].map((list) => new Set(list));
  const signs = languages
    .map((language) => others.filter((word) => language.has(word.toLowerCase()) || language.has(fold(word))))
    .reduce((most, found) => (found.length > most.length ? found : most));
  const isClear = signs.length > english.length && signs.length >= LEAST_SHARE * words.length;
  return isClear && new Set(signs.filter((word) => !isLoneLetter(word))).size >= FEWEST_SIGNS ? signs : [];
}

export function foreignFunctionTerms(text: string): Set<string> {
  return new Set(foreignFunctionWords(text).flatMap(wordTerms));
}

function isMostlyOtherScript(text: string): boolean {
  let balance = 0;
  for (const letter of text.match(LETTERS) ?? []) {
    if (letter < '\u0250') balance--;
    else balance += letter < '\u2e80' ? 1 : WIDE_LETTER;
  }
  return balance > 0;
}

export function isInOtherLanguage(text: string): boolean {
  return isMostlyOtherScript(text) || foreignFunctionWords(text).length > 0;
}
