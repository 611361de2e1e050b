// How well one piece of a record answers a query by its words.
import { saturate, type WeighedConcept, type WeighedForm } from '../index/retrieve.ts';
import { sieveFor } from '../terms/sieve.ts';
import { wordTerms } from '../terms/terms.ts';

export interface WordMatch {
  /** BM25, with the piece as the document. */
  score: number;
  /** It has every word of the query. */
  isComplete: boolean;
}

interface Way {
  concept: WeighedConcept;
  form: WeighedForm;
}

/** In characters. Pieces are cut to much the same size, so length counts for little. */
const USUAL_LENGTH = 400;
const LENGTH_EFFECT = 0.5;

/** Gives the ways in which a word answers the query, once for each of its terms that does. */
function wayFinder(ways: Way[]): (word: string) => Way[] {
  const known = new Map<string, Way[]>();
  const byTerm = Map.groupBy(
    ways.flatMap((way) => way.form.terms.map((term) => ({ term, way }))),
    ({ term }) => term,
  );
  const unfinished = ways.filter(({ form }) => form.prefix);
  const ofTerm = (term: string) => [
    ...(byTerm.get(term)?.map(({ way }) => way) ?? []),
    ...unfinished.filter(({ form }) => term.startsWith(form.prefix ?? '')),
  ];
  return (word) => {
    const found = known.get(word) ?? wordTerms(word).flatMap(ofTerm);
    known.set(word, found);
    return found;
  };
}

/** `asked` is how many words the query has, with those that no record has. */
export function wordMatcher(concepts: WeighedConcept[], asked: number): (text: string) => WordMatch {
  const ways = concepts.flatMap((concept) => concept.forms.map((form) => ({ concept, form })));
  const sieve = sieveFor(ways.flatMap(({ form: { terms, prefix } }) => (prefix ? [...terms, prefix] : terms)));
  const waysOf = wayFinder(ways);
  return (text) => {
    const counts = new Map<Way, number>();
    for (const { word } of sieve(text)) for (const way of waysOf(word)) counts.set(way, (counts.get(way) ?? 0) + 1);
    const norm = 1 - LENGTH_EFFECT + (LENGTH_EFFECT * text.length) / USUAL_LENGTH;
    const scores = new Map<WeighedConcept, number>();
    let found = 0;
    counts.forEach((count, { concept, form }) => {
      scores.set(concept, Math.max(scores.get(concept) ?? 0, form.value * saturate(count / norm)));
      if (!concept.joined && form === concept.forms[0]) found++;
    });
    return { score: [...scores.values()].reduce((all, score) => all + score, 0), isComplete: found >= asked };
  };
}
