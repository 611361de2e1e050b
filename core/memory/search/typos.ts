import type { Store } from '../../base/store/store.ts';
import type { Corpus } from '../index/corpus.ts';
import type { Filter } from '../index/filter.ts';
import type { Concept } from '../index/query.ts';
import { type WeighedConcept, weigh } from '../index/retrieve.ts';
import { stem } from '../terms/stem.ts';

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

function corrected(concept: Concept): Concept[] {
  const { word, forms } = concept;
  const terms = corrections(word.toLowerCase()).filter((term) => term.length >= 5);
  const weight = CORRECTION_WEIGHT * (forms[0]?.weight ?? 1);
  return terms.length > 0 ? [{ ...concept, forms: [...forms, { terms, weight }] }] : [];
}

/** As `weigh`, but a word that no record has matches what it may be a misspelling of. */
export function weighWithCorrections(
  store: Store,
  corpora: Corpus[],
  concepts: Concept[],
  filter: Filter,
): WeighedConcept[] {
  const found = weigh(store, corpora, concepts, filter);
  const guesses = concepts
    .filter(({ term, word, joined }) => !joined && CORRECTABLE.test(word) && !found.some((one) => one.term === term))
    .slice(0, MAX_CORRECTIONS)
    .flatMap(corrected);
  found.push(...weigh(store, corpora, guesses, filter));
  return concepts.flatMap(({ term }) => found.find((one) => one.term === term) ?? []);
}
