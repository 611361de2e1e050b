// Finding a few terms in much text. Making terms of all its words would be most of a search's time.
import { irregularForms } from './stem.ts';
import { LANGUAGE, wordPattern } from './terms.ts';

export interface PlacedWord {
  word: string;
  index: number;
}

/** Gives every word of a text that has one of the terms, and some others. */
export type Sieve = (text: string) => PlacedWord[];

/** Later letters may come from the stemmer, as the "z" for "-ise" does. */
const ROOT_LENGTH = 5;
/** So may these: "trying" gives "tri", "making" gives "make" and "usability" gives "usabl". */
const ADDED_ENDING = /(?<=.)(?:le?|[ei])$/;
const BETWEEN_PARTS = "[-_.'’]*";
const PART_START = '(?![a-z](?<=[a-z]{2}))';
/** Accented and full-width letters and ligatures, whose terms are in plain letters. */
const FOLDED_LETTER = '[\\xc0-\\u036f\\u1e00-\\u1eff\\ufb00-\\ufb06\\uff10-\\uff5a]';
const BEYOND_ASCII = '[\\x80-\\uffff]';
const SPACE = 32;

const isPlain = (term: string) => /^\w+$/.test(term);

/** What every word in plain letters has in it, if it has this term. */
function rootsOf(term: string): string[] {
  const root = term.replaceAll('_', '').replace(ADDED_ENDING, '').slice(0, ROOT_LENGTH);
  return [root, ...irregularForms(root)];
}

/** Case is spelled out, since the flag makes the wide ranges beside it slow to compile. */
function inAnySpelling(root: string): string {
  return Array.from(root, (letter) => `[${letter}${letter.toUpperCase()}]`).join(BETWEEN_PARTS);
}

function signOf(terms: string[]): RegExp {
  const roots = [...new Set(terms.filter(isPlain).flatMap(rootsOf))].map(inAnySpelling);
  const signs = [LANGUAGE.source, terms.every(isPlain) ? FOLDED_LETTER : BEYOND_ASCII];
  if (roots.length > 0) signs.push(`${PART_START}(?:${roots.join('|')})`);
  return new RegExp(signs.join('|'), 'g');
}

/** The start of a term is sought like a whole one. */
export function sieveFor(terms: string[]): Sieve {
  const sign = signOf(terms);
  return (text) => {
    const words: PlacedWord[] = [];
    while (sign.test(text)) {
      let [start, end] = [sign.lastIndex, sign.lastIndex];
      while (start > 0 && text.charCodeAt(start - 1) > SPACE) start--;
      while (end < text.length && text.charCodeAt(end) > SPACE) end++;
      const stretch = text.slice(start, end);
      let at = 0;
      for (const word of stretch.match(wordPattern(stretch)) ?? []) {
        at = stretch.indexOf(word, at);
        words.push({ word, index: start + at });
        at += word.length;
      }
      sign.lastIndex = end;
    }
    return words;
  };
}
