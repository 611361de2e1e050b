// Search always has a best result. This decides whether a record is close enough to a text to be said unasked.

import type { Store } from '../../base/store/store.ts';
import { type Corpus, corporaOf } from '../index/corpus.ts';
import type { Filter } from '../index/filter.ts';
import { type Concept, parseQuery } from '../index/query.ts';
import { candidates, type WeighedConcept, weigh } from '../index/retrieve.ts';
import { type Entry, loadEntries } from '../search/rank.ts';
import { type Clue, overlaps, specificityOf } from './clues.ts';
import { noteEvidence } from './note-relevance.ts';
import { EVERYDAY, priorSpecificity, RARE } from './plain-words.ts';
import { turnPasses } from './turn-relevance.ts';

export interface Relevant {
  entry: Entry;
  /** The text's words that the record has. */
  words: string[];
  /** Compares only within one type. */
  evidence: number;
}

const CANDIDATES = { note: 20, turn: 10, fix: 5 };
/** Of a long text, only this many of its rarest words are looked up. */
const LOOKED_UP = { note: 40, turn: 12, fix: 12 };
/** A word in more of the project's records than this says less and less. */
const COMMON_SHARE = 0.02;
const FEWEST_COMMON = 2;

/** Its name says what to do, and only its arguments say about what. */
const SLASH_COMMAND = /^\s*\/[\w:-]+(?=\s|$)/;

/** Beside a much better match, a weak one is noise. */
const RUNNER_UP_SHARE = 0.7;

interface Shortlist {
  corpus: Corpus;
  weighed: WeighedConcept[];
}

/** A hook has little time. In a history, synonyms and everyday words have long postings and pick out nothing. */
function shortlist(store: Store, corpus: Corpus, rarestFirst: Concept[], filter: Filter): Shortlist {
  const words = rarestFirst.filter(({ joined }) => !joined).slice(0, LOOKED_UP[corpus.type]);
  const concepts =
    corpus.type === 'note'
      ? [...words, ...rarestFirst.filter(({ joined, word }) => joined && word.split(' ').length === 2)]
      : words
          .filter(({ term }) => priorSpecificity(term) > EVERYDAY)
          .map((concept) => ({ ...concept, forms: concept.forms.slice(0, 1) }));
  return { corpus, weighed: weigh(store, [corpus], concepts, filter) };
}

function toClue(concept: Concept, shortlists: Shortlist[]): Clue {
  let [excess, notes] = [1, 0];
  for (const { corpus, weighed } of shortlists) {
    const count = weighed.find(({ term }) => term === concept.term)?.forms[0]?.count ?? 0;
    if (corpus.type === 'note') notes = count;
    if (corpus.type !== 'fix')
      excess = Math.max(excess, count / Math.max(FEWEST_COMMON, corpus.records * COMMON_SHARE));
  }
  return { ...concept, notes, specificity: Math.min(priorSpecificity(concept.term), RARE / (1 + Math.log10(excess))) };
}

const massOf = <Word extends Concept>(words: Word[], weight: (word: Word) => number) =>
  words.reduce((all, word) => all + (word.joined ? 0 : weight(word)), 0);

/** The records that are clearly about this text; of each type, the closest first. */
export function relevantRecords(store: Store, text: string, filter: Filter): Relevant[] {
  const query = parseQuery(text.replace(SLASH_COMMAND, '')).filter(({ term }) => priorSpecificity(term) > 0);
  if (massOf(query, ({ term }) => priorSpecificity(term)) < 1) return [];
  const corpora = corporaOf(store, filter);
  const rarestFirst = query.toSorted((left, right) => priorSpecificity(right.term) - priorSpecificity(left.term));
  const shortlists = corpora.map((corpus) => shortlist(store, corpus, rarestFirst, filter));
  const clues = query.map((concept) => toClue(concept, shortlists));
  const question = { clues, mass: massOf(clues, ({ specificity }) => specificity) };
  const turns = corpora.find(({ type }) => type === 'turn')?.records ?? 0;

  function judge(entry: Entry, { records }: Corpus): Relevant[] {
    const shared = overlaps(entry.terms, clues);
    const evidence = entry.type === 'note' ? noteEvidence(entry, question, shared, records) : specificityOf(shared);
    const passes = entry.type === 'note' ? evidence > 0 : turnPasses(store, entry, question, evidence, turns);
    return passes ? [{ entry, evidence, words: [...new Set(shared.map(({ clue }) => clue.word))] }] : [];
  }

  return shortlists.flatMap(({ corpus, weighed }) => {
    const passing = loadEntries(store, corpus.type, candidates(store, corpus, weighed, filter, CANDIDATES[corpus.type]))
      .flatMap((entry) => judge(entry, corpus))
      .sort((left, right) => right.evidence - left.evidence || right.entry.time - left.entry.time);
    return passing.filter(({ evidence }) => evidence >= RUNNER_UP_SHARE * (passing[0]?.evidence ?? 0));
  });
}
