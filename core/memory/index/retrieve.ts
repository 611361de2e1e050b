// The first stage: a bounded number of postings picks the records that are worth scoring in full.

import type { Store } from '../../base/store/store.ts';
import type { RecordType } from '../../contract/memory.ts';
import type { Corpus } from './corpus.ts';
import { ROUGH_LENGTHS } from './entries.ts';
import type { Filter } from './filter.ts';
import { anyHas, lookUp, type Postings } from './postings.ts';
import type { Concept, Form } from './query.ts';
import { bestIds, tally } from './tally.ts';

export interface WeighedForm extends Form {
  /** How many records have it. */
  count: number;
  /** Its weight times its rarity. */
  value: number;
  postings: Partial<Record<RecordType, Postings>>;
}

export interface WeighedConcept extends Concept {
  forms: WeighedForm[];
}

const POSTINGS_BUDGET = 12_000;
const FEWEST_POSTINGS = 300;
const MOST_POSTINGS = 5000;
const PAIR_POSTINGS = 500;

/** BM25's usual constants. */
const SATURATION = 1.2;
const LENGTH_EFFECT = 0.75;

export function lengthNorm(length: number, average: number): number {
  return 1 - LENGTH_EFFECT + (LENGTH_EFFECT * length) / average;
}

/** The inverse document frequency. */
export function rarity(count: number, records: number): number {
  return Math.log(1 + (records - count + 0.5) / (count + 0.5));
}

/** 1 for one occurrence in a record of average length. */
export function saturate(frequency: number): number {
  return (frequency * (SATURATION + 1)) / (frequency + SATURATION);
}

/** Looks up every form, and keeps the concepts that some record has. */
export function weigh(store: Store, corpora: Corpus[], concepts: Concept[], filter: Filter): WeighedConcept[] {
  const records = corpora.reduce((all, corpus) => all + corpus.records, 0);
  const share = POSTINGS_BUDGET / concepts.filter(({ joined }) => !joined).length;
  const limit = Math.floor(Math.min(MOST_POSTINGS, Math.max(FEWEST_POSTINGS, share)));
  // Few joined words exist at all, and finding that out is much cheaper for all at once.
  const having = (among: Corpus[], sought: Concept[]) => {
    const forms = sought.flatMap((concept) => concept.forms);
    return among.filter(({ type }) => anyHas(store, type, forms));
  };
  const joinedWords = concepts.filter(({ joined }) => joined);
  const withJoined = joinedWords.length > 0 ? having(corpora, joinedWords) : [];
  return concepts.flatMap((concept) => {
    if (concept.joined && having(withJoined, [concept]).length === 0) return [];
    let exactCount = 0;
    const forms = concept.forms.map((form, index): WeighedForm => {
      const most = index === 0 || form.prefix ? limit : Math.max(FEWEST_POSTINGS, limit >> 2);
      const found = corpora.map((corpus) => [corpus.type, lookUp(store, corpus, [form], most, filter)] as const);
      const count = found.reduce((all, [, postings]) => all + postings.count, 0);
      if (index === 0) exactCount = count;
      // A rare synonym of a common word is worth no more than the word.
      const value = form.weight * rarity(Math.max(count, exactCount), records);
      return { ...form, count, value, postings: Object.fromEntries(found) };
    });
    return forms.some(({ count }) => count > 0) ? [{ ...concept, forms }] : [];
  });
}

/** The lists of common terms were cut short, so older records that have several of them are asked for directly. */
function olderPostings(
  store: Store,
  corpus: Corpus,
  concepts: WeighedConcept[],
  filter: Filter,
): Map<WeighedForm, number[]> {
  const { type } = corpus;
  const common = concepts
    .flatMap(({ forms }) => forms.slice(0, 1).filter((form) => !form.postings[type]?.complete))
    .sort((left, right) => left.count - right.count);
  const older = new Map<WeighedForm, number[]>();
  const horizon = (form: WeighedForm) => form.postings[type]?.ids.at(-1) ?? 0;
  function ask(forms: WeighedForm[]): boolean {
    const { ids, complete } = lookUp(store, corpus, forms, PAIR_POSTINGS, filter, Math.max(...forms.map(horizon)));
    for (const form of forms) older.set(form, (older.get(form) ?? []).concat(ids.filter((id) => id < horizon(form))));
    return complete;
  }
  const [first, second, third, fourth] = common;
  if (!first || !second) return older;
  const pairs = third
    ? [
        [first, second],
        [first, third],
        [second, third],
      ]
    : [[first, second]];
  const arePairsWhole = pairs.map(ask).every(Boolean);
  if (fourth || (third && !arePairsWhole)) ask(common.slice(0, 4));
  return older;
}

/** The ids of the entries that promise most, going by which terms they have and their rough length. */
export function candidates(
  store: Store,
  corpus: Corpus,
  concepts: WeighedConcept[],
  filter: Filter,
  wanted: number,
): number[] {
  const { type } = corpus;
  const older = olderPostings(store, corpus, concepts, filter);
  const lists = concepts.flatMap(({ forms }) =>
    forms.map((form) => ({
      ids: (form.postings[type]?.ids ?? []).concat([...new Set(older.get(form))]),
      value: form.value,
    })),
  );
  const byLength = ROUGH_LENGTHS.map((length) => saturate(1 / lengthNorm(length, corpus.averageLength)));
  return bestIds(tally(lists), byLength, wanted);
}
