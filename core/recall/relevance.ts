// Search always has a best result. This decides whether it is good enough to be said unasked.
import type { Filter } from '../search/filter.ts';
import { type Concept, occurrences, parseQuery } from '../search/query.ts';
import { type Circumstances, type Entry, rank } from '../search/rank.ts';
import type { WeighedConcept } from '../search/retrieve.ts';
import type { Store } from '../store/store.ts';
import { priorSpecificity } from './plain-words.ts';

export interface Relevant {
  entry: Entry;
  /** The prompt's words that the record has. */
  words: string[];
  evidence: number;
}

const BARS = {
  note: { evidence: 1.5, coverage: 0.25 },
  fix: { evidence: 3, coverage: 0.7 },
  turn: { evidence: 3, coverage: 0.8 },
};

function judge(entry: Entry, concepts: WeighedConcept[]): Relevant {
  const words = new Set<string>();
  let evidence = 0;
  for (const concept of concepts) {
    const form = concept.forms.findIndex((candidate) => occurrences(candidate, entry.terms).length > 0);
    if (form < 0) continue;
    evidence += priorSpecificity(concept.term) * (form === 0 ? 1 : 0.6);
    words.add(concept.word);
  }
  return { entry, words: [...words], evidence };
}

export function relevantRecords(store: Store, text: string, filter: Filter, circumstances: Circumstances): Relevant[] {
  const query: Concept[] = parseQuery(text).filter(({ term }) => priorSpecificity(term) > 0);
  const mass = query.reduce((all, { term, joined }) => all + (joined ? 0 : priorSpecificity(term)), 0);
  if (mass < 1) return [];
  const { entries, concepts } = rank(store, query, filter, circumstances);
  return entries
    .map((entry) => judge(entry, concepts))
    .filter(
      ({ entry, evidence }) => evidence >= BARS[entry.type].evidence && evidence / mass >= BARS[entry.type].coverage,
    );
}
