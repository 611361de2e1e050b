// How well one piece of a record answers a query by its words.
import { saturate, type WeighedConcept } from '../index/retrieve.ts';
import { termsOf } from '../terms/terms.ts';

export interface WordMatch {
  /** BM25, with the piece as the document. */
  score: number;
  /** It has every word of the query. */
  isComplete: boolean;
}

/** In terms. Pieces are cut to much the same size, so length counts for little. */
const USUAL_LENGTH = 50;
const LENGTH_EFFECT = 0.5;

/** `asked` is how many words the query has, with those that no record has. */
export function wordMatcher(concepts: WeighedConcept[], asked: number): (text: string) => WordMatch {
  const counted = new Set(concepts.flatMap(({ term, forms }) => [term, ...forms.flatMap(({ terms }) => terms)]));
  return (text) => {
    const terms = termsOf(text);
    const counts = new Map<string, number>();
    for (const term of terms) if (counted.has(term)) counts.set(term, (counts.get(term) ?? 0) + 1);
    const norm = 1 - LENGTH_EFFECT + (LENGTH_EFFECT * terms.length) / USUAL_LENGTH;
    const frequency = ({ terms: sought, prefix }: WeighedConcept['forms'][number]) =>
      sought.reduce((all, term) => all + (counts.get(term) ?? 0), 0) +
      (prefix ? terms.filter((term) => term.startsWith(prefix)).length : 0);
    let [score, found] = [0, 0];
    for (const { forms, joined, term } of concepts) {
      score += Math.max(...forms.map((form) => form.value * saturate(frequency(form) / norm)));
      if (!joined && counts.has(term)) found++;
    }
    return { score, isComplete: found >= asked };
  };
}
