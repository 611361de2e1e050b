// Finding a few terms in much text. Making terms of all its words would be most of a search's time.
import { irregularForms } from './stem.ts';
import { UNUSUAL_WORD, wordPattern } from './terms.ts';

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
const SPACE = 32;

/** What every word with this term has in it, if it is in plain letters. */
function rootsOf(term: string): string[] {
  if (!/^\w+$/.test(term)) return [];
  const root = term.replaceAll('_', '').replace(ADDED_ENDING, '').slice(0, ROOT_LENGTH);
  return [root, ...irregularForms(root)];
}

/** Case is spelled out, since the flag makes the wide ranges beside it slow to compile. */
function inAnySpelling(root: string): string {
  return Array.from(root, (letter) => `[${letter}${letter.toUpperCase()}]`).join(BETWEEN_PARTS);
}

/** The start of a term is sought like a whole one. */
export function sieveFor(terms: Iterable<string>): Sieve {
  const roots = [...new Set([...terms].flatMap(rootsOf))].map(inAnySpelling);
  const sign = new RegExp([UNUSUAL_WORD, ...(roots[0] ? [`${PART_START}(?:${roots.join('|')})`] : [])].join('|'), 'g');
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
