// Search always has a best result. This decides whether a record is close enough to a text to be said unasked.

import type { Store } from '../../base/store/store.ts';
import { type Corpus, corporaOf } from '../index/corpus.ts';
import type { Filter } from '../index/filter.ts';
import { type Concept, parseQuery } from '../index/query.ts';
import { candidates, type WeighedConcept, weigh } from '../index/retrieve.ts';
import { likenessesOf, nearestEntries } from '../meaning/nearness.ts';
import { sketchesOf } from '../meaning/sketches.ts';
import type { Vector } from '../model/vector.ts';
import { type Entry, loadEntries } from '../search/rank.ts';
import { foreignFunctionTerms } from '../terms/languages.ts';
import { type Clue, overlaps, specificityOf } from './clues.ts';
import { judgeNote, judgeTurn } from './likeness.ts';
import { noteEvidence } from './note-relevance.ts';
import { EVERYDAY, priorSpecificity, RARE } from './plain-words.ts';
import { taskBranch } from './task-branch.ts';
import { turnPasses } from './turn-relevance.ts';

export interface Relevant {
  entry: Entry;
  /** The text's words that the record has. */
  words: string[];
  /** Compares only within one type. */
  evidence: number;
  /** How well each of its pieces fits, where the model has read them. */
  pieces?: number[] | undefined;
}

export interface Occasion {
  filter: Filter;
  now: number;
  /** Its own turns are nothing new to a session. */
  sessionId?: string;
  /** The asker's. */
  branch?: string | null;
  /** The text's meaning. Without it, words alone decide. */
  vector?: Vector | undefined;
}

const CANDIDATES = { note: 20, turn: 10, fix: 5 };
/** Of these, the turns of the asking session are dropped. */
const NEAREST = { note: 5, turn: 20, fix: 0 };
const JUDGED_BY_MEANING = 8;
/** Of a long text, only this many of its rarest words are looked up. */
const LOOKED_UP = { note: 40, turn: 12, fix: 12 };
/** A word in more of the project's records than this says less and less. */
const COMMON_SHARE = 0.02;
const FEWEST_COMMON = 2;

/** Beside a much better match, a weak one is noise. */
const RUNNER_UP_SHARE = 0.7;

/** These put a judgement by meaning on the scale of one by words, since a history may be half embedded. */
const EVIDENCE_AT_BAR = 2;
const EVIDENCE_PER_MARGIN = 10;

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

const saysEnough = (words: Concept[]) => massOf(words, ({ term }) => priorSpecificity(term)) >= 1;

/** Empty for a text that names too little, such as "ok, go on". */
function subjectOf(text: string): Concept[] {
  const words = parseQuery(text).filter(({ term }) => priorSpecificity(term) > 0);
  if (!saysEnough(words)) return [];
  const functionTerms = foreignFunctionTerms(text);
  const subject = words.filter(({ term }) => !functionTerms.has(term));
  return saysEnough(subject) ? subject : [];
}

function candidatesOf(store: Store, { corpus, weighed }: Shortlist, { filter, vector, sessionId }: Occasion): Entry[] {
  const { type } = corpus;
  const load = (ids: number[]) =>
    loadEntries(store, type, ids).filter(({ session }) => type === 'note' || session !== sessionId);
  const byWords = candidates(store, corpus, weighed, filter, CANDIDATES[type]);
  if (!vector || NEAREST[type] === 0) return load(byWords);
  const nearest = nearestEntries(store, type, sketchesOf(store, corpus, filter), vector, NEAREST[type]);
  const others = nearest.map(({ id }) => id).filter((id) => !byWords.includes(id));
  return [...load(byWords), ...load(others).slice(0, JUDGED_BY_MEANING)];
}

/** The records that are clearly about this text; of each type, the closest first. */
export function relevantRecords(store: Store, text: string, occasion: Occasion): Relevant[] {
  const { filter, vector, now } = occasion;
  const query = subjectOf(text);
  if (query.length === 0) return [];
  const corpora = corporaOf(store, filter);
  const rarestFirst = query.toSorted((left, right) => priorSpecificity(right.term) - priorSpecificity(left.term));
  const shortlists = corpora.map((corpus) => shortlist(store, corpus, rarestFirst, filter));
  const clues = query.map((concept) => toClue(concept, shortlists));
  const question = { clues, mass: massOf(clues, ({ specificity }) => specificity) };
  const turns = corpora.find(({ type }) => type === 'turn')?.records ?? 0;
  const setting = { now, task: vector && taskBranch(store, filter.projectId, occasion.branch) };

  function judge(entry: Entry, { records }: Corpus): Relevant[] {
    const shared = overlaps(entry.terms, clues);
    const words = [...new Set(shared.map(({ clue }) => clue.word))];
    const isNote = entry.type === 'note';
    const evidence = isNote ? noteEvidence(entry, question.mass, shared, records) : specificityOf(shared);
    const passesByWords = isNote ? evidence > 0 : turnPasses(store, entry, question, evidence, turns);
    const likenesses = vector && entry.type !== 'fix' ? likenessesOf(store, entry.type, entry.id, vector) : [];
    if (!likenesses.some(Boolean)) return passesByWords ? [{ entry, words, evidence }] : [];
    const candidate = { entry, likenesses, shared, passesByWords };
    const { margin, pieces } = isNote ? judgeNote(candidate, records) : judgeTurn(store, candidate, clues, setting);
    return margin > 0 ? [{ entry, words, pieces, evidence: EVIDENCE_AT_BAR + margin * EVIDENCE_PER_MARGIN }] : [];
  }

  return shortlists.flatMap((list) => {
    const passing = candidatesOf(store, list, occasion)
      .flatMap((entry) => judge(entry, list.corpus))
      .sort((left, right) => right.evidence - left.evidence || right.entry.time - left.entry.time);
    return passing.filter(({ evidence }) => evidence >= RUNNER_UP_SHARE * (passing[0]?.evidence ?? 0));
  });
}
