import type { Store } from '../store/store.ts';
import type { Corpus } from './corpus.ts';
import { anyHas } from './postings.ts';
import type { Concept } from './query.ts';
import { stem } from './stem.ts';

/** Shorter words are too often one slip away from another real word. */
const CORRECTABLE = /^[A-Za-z][a-z]{5,19}$/;
const MAX_CORRECTIONS = 2;
const CORRECTION_WEIGHT = 0.5;
const VOWELS = [...'aeiou'];

/** Undoes the usual slips: a stray letter, two swapped, a doubling or a vowel missed, a wrong vowel. */
function corrections(word: string): string[] {
  const words = [...word].slice(1).flatMap((letter, before) => {
    const [head, tail] = [word.slice(0, before + 1), word.slice(before + 2)];
    const replaced = VOWELS.includes(letter) ? VOWELS : [];
    const inserted = [letter, ...VOWELS].map((extra) => extra + letter);
    return [
      head + tail.slice(0, 1) + letter + tail.slice(1),
      ...['', ...replaced, ...inserted].map((middle) => head + middle + tail),
    ];
  });
  return [...new Set(words.map(stem))];
}

/** Lets a word that no record has match what it may be a misspelling of. */
export function withCorrections(store: Store, corpora: Corpus[], concepts: Concept[]): Concept[] {
  // The largest is likeliest to have a word, which ends the look.
  const largestFirst = corpora.toSorted((left, right) => right.records - left.records);
  let left = MAX_CORRECTIONS;
  return concepts.map((concept) => {
    const { word, forms, joined } = concept;
    if (joined || left === 0 || !CORRECTABLE.test(word)) return concept;
    if (largestFirst.some(({ type }) => anyHas(store, type, forms))) return concept;
    left--;
    const terms = corrections(word.toLowerCase()).filter((term) => term.length >= 5);
    return terms.length > 0 ? { ...concept, forms: [...forms, { terms, weight: CORRECTION_WEIGHT }] } : concept;
  });
}
