// Telling other languages from English by their function words.
import { ces, dan, deu, fin, fra, ind, ita, nld, nob, pol, por, rus, spa, swe, tur, ukr, vie } from 'stopword';
import { fold, wordPattern, wordTerms } from './terms.ts';

const LISTS = [ces, dan, deu, fin, fra, ind, ita, nld, nob, pol, por, rus, spa, swe, tur, ukr, vie];

/** One such word is chance, as "man" or "os" is in English. */
const FEWEST_SIGNS = 2;
const LEAST_SHARE = 0.2;
const LETTERS = /\p{L}/gu;
/** A character of Chinese says as much as this many letters. */
const WIDE_LETTER = 3;

let languages: Set<string>[] | undefined;

/** The function words of a text that is not in English, as they are typed. Empty for English. */
export function foreignFunctionWords(text: string): string[] {
  // An abbreviation such as "CI" is no function word.
  const words = (text.match(wordPattern(text)) ?? []).filter((word) => word.length < 2 || word !== word.toUpperCase());
  const others = words.filter((word) => wordTerms(word).length > 0);
  const english = words.filter((word) => word.length > 1 && wordTerms(word).length === 0 && /^[a-z']+$/i.test(word));
  if (english.length >= LEAST_SHARE * 2 * words.length) return [];
  languages ??= LISTS.map((list) => new Set(list));
  const signs = languages
    .map((language) => others.filter((word) => language.has(word.toLowerCase()) || language.has(fold(word))))
    .reduce((most, found) => (found.length > most.length ? found : most));
  const isClear = signs.length > english.length && signs.length >= LEAST_SHARE * words.length;
  return isClear && new Set(signs).size >= FEWEST_SIGNS ? signs : [];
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
