// How well one piece of a record answers a query by its words.
import type { Form } from '../index/query.ts';
import { saturate, type WeighedConcept } from '../index/retrieve.ts';
import { sieveFor } from '../terms/sieve.ts';
import { wordTerms } from '../terms/terms.ts';

export interface WordMatch {
  /** BM25, with the piece as the document. */
  score: number;
  /** It has every word of the query. */
  isComplete: boolean;
}

/** In characters. Pieces are cut to much the same size, so length counts for little. */
const USUAL_LENGTH = 400;
const LENGTH_EFFECT = 0.5;

function frequency({ terms: sought, prefix }: Form, terms: string[]): number {
  let count = 0;
  for (const term of terms) count += Number(sought.includes(term)) + Number(!!prefix && term.startsWith(prefix));
  return count;
}

/** `asked` is how many words the query has, with those that no record has. */
export function wordMatcher(concepts: WeighedConcept[], asked: number): (text: string) => WordMatch {
  const counted = new Set(concepts.flatMap(({ term, forms }) => [term, ...forms.flatMap(({ terms }) => terms)]));
  const prefixes = concepts.flatMap(({ forms }) => forms.flatMap(({ prefix }) => prefix ?? []));
  const sieve = sieveFor([...counted, ...prefixes]);
  const isSought = (term: string) => counted.has(term) || prefixes.some((prefix) => term.startsWith(prefix));
  return (text) => {
    const terms = sieve(text).flatMap(({ word }) => wordTerms(word).filter(isSought));
    if (terms.length === 0) return { score: 0, isComplete: false };
    const norm = 1 - LENGTH_EFFECT + (LENGTH_EFFECT * text.length) / USUAL_LENGTH;
    let [score, found] = [0, 0];
    for (const { forms, joined, term } of concepts) {
      score += Math.max(...forms.map((form) => form.value * saturate(frequency(form, terms) / norm)));
      if (!joined && terms.includes(term)) found++;
    }
    return { score, isComplete: found >= asked };
  };
}
