// Search always has a best result. This decides whether a record is close enough to a text to be said unasked.
import { type Corpus, corporaOf } from '../search/corpus.ts';
import type { Filter } from '../search/filter.ts';
import { type Concept, occurrences, parseQuery } from '../search/query.ts';
import { type Entry, loadEntries } from '../search/rank.ts';
import { candidates, type WeighedConcept, weigh } from '../search/retrieve.ts';
import { termsOf } from '../search/terms.ts';
import type { Store } from '../store/store.ts';
import { EVERYDAY, priorSpecificity, RARE } from './plain-words.ts';
import { topicMates } from './topics.ts';

export interface Relevant {
  entry: Entry;
  /** The text's words that the record has. */
  words: string[];
  /** The summed specificity of what they share. */
  evidence: number;
}

interface Clue extends Concept {
  specificity: number;
  /** Filled in on first use. */
  topic?: string[];
}

const CANDIDATES = { note: 20, turn: 10, fix: 5 };
/** Of a long text, only this many of its rarest words are looked up. */
const LOOKED_UP = { note: 40, turn: 12, fix: 12 };
const SYNONYM_SHARE = 0.75;
const TOPIC_EVIDENCE = 0.45;
const TOPIC_SHARE = 0.6;
const MAX_TOPIC_WORDS = 2;
/** A word in more of the project's records than this says less and less. */
const COMMON_SHARE = 0.02;
const FEWEST_COMMON = 2;

/** Just over one rare word. */
const NOTE_EVIDENCE = 1.3;
/** More notes, longer notes and longer prompts all bring more chance matches, so the bar rises beyond these sizes. */
const USUAL = { notes: 30, noteTerms: 25, promptMass: 5 };
/** What a turn or a fix must share, in a history of ten turns and of ten thousand, which has something on every word. */
const HISTORY_EVIDENCE = { small: 1, large: 3 };
const HISTORY_COVERAGE = { small: 0.6, large: 0.75 };
/** Enough at any size when the text repeats an earlier prompt. */
const REPEAT_EVIDENCE = 2;
/** In terms. A turn this short is about whatever it mentions. */
const SHORT_TURN = 40;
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

function specificity(term: string, shortlists: Shortlist[]): number {
  const excess = shortlists.map(({ corpus, weighed }) => {
    const count = corpus.type === 'fix' ? 0 : (weighed.find((concept) => concept.term === term)?.forms[0]?.count ?? 0);
    return count / Math.max(FEWEST_COMMON, corpus.records * COMMON_SHARE);
  });
  return Math.min(priorSpecificity(term), RARE / (1 + Math.log10(Math.max(1, ...excess))));
}

/** What a record's terms share with the clues: first the same words, then synonyms, each word of the record once. */
function compare(terms: string, clues: Clue[]): { shared: Clue[]; evidence: number } {
  const shared: Clue[] = [];
  const used = new Set<number>();
  let evidence = 0;
  for (const [index, share] of [1, SYNONYM_SHARE].entries()) {
    for (const clue of clues) {
      const form = clue.forms[index];
      const places = form && !shared.includes(clue) ? occurrences(form, terms) : [];
      if (places.every((place) => used.has(place))) continue;
      for (const place of places) used.add(place);
      shared.push(clue);
      evidence += share * clue.specificity;
    }
  }
  return { shared, evidence };
}

/**
 * What the text's words add by pointing to the note together. One word in common is often chance, so it takes a second
 * word that the note has, or whose topic it is on, to bear it out.
 */
function agreement(terms: string, clues: Clue[], shared: Clue[]): number {
  const own = new Set(terms.split(' '));
  const ambiguous = new Set(shared.map(({ term }) => term).filter((term) => priorSpecificity(term) < RARE));
  const onTopic = clues.flatMap((clue) => {
    clue.topic ??= topicMates(clue.term);
    const mates = clue.topic.filter((term) => own.has(term));
    // In "the background in the CSS", the one shared word does not show that a note on background jobs is about CSS.
    if (mates.every((mate) => !shared.includes(clue) && ambiguous.has(mate))) return [];
    // A single word of the note's could be on the topic by chance too.
    const isCentral = mates.length > 1 && !shared.includes(clue);
    return [{ clue, evidence: Math.max(TOPIC_EVIDENCE, isCentral ? TOPIC_SHARE * clue.specificity : 0) }];
  });
  const telling = shared.filter(({ term }) => priorSpecificity(term) > EVERYDAY);
  const pointing = new Set([...telling, ...onTopic.map(({ clue }) => clue)].map(({ word }) => word));
  if (pointing.size < 2) return 0;
  const best = onTopic.map(({ evidence }) => evidence).sort((left, right) => right - left);
  return best.slice(0, MAX_TOPIC_WORDS).reduce((all, evidence) => all + evidence, 0);
}

function noteBar(entry: Entry, notes: number, mass: number): number {
  const beyond = (size: number, usual: number) => Math.max(1, size / usual);
  const chances =
    beyond(notes, USUAL.notes) * beyond(entry.length, USUAL.noteTerms) ** 2 * beyond(mass, USUAL.promptMass) ** 3;
  return NOTE_EVIDENCE + 0.25 * Math.log(chances);
}

function historyPasses(
  store: Store,
  entry: Entry,
  clues: Clue[],
  evidence: number,
  mass: number,
  turns: number,
): boolean {
  const size = Math.min(1, Math.max(0, Math.log10(turns / 10) / 3));
  const bar = ({ small, large }: typeof HISTORY_EVIDENCE) => small + size * (large - small);
  if (evidence < Math.max(bar(HISTORY_COVERAGE) * mass, Math.min(REPEAT_EVIDENCE, bar(HISTORY_EVIDENCE)))) return false;
  if (entry.type === 'fix') return evidence >= bar(HISTORY_EVIDENCE);
  const turn = store.get<{ prompt: string }>(
    'SELECT substr(prompt, 1, 2000) AS prompt FROM turns WHERE seq = ?',
    entry.seq,
  );
  const prompt = termsOf(turn?.prompt ?? '');
  const asked = compare(` ${prompt.join(' ')} `, clues).evidence;
  const isRepeat = asked >= 0.95 * mass && prompt.length <= 2 * clues.filter(({ joined }) => !joined).length;
  if (evidence < bar(HISTORY_EVIDENCE)) return isRepeat;
  return entry.length <= SHORT_TURN || asked >= evidence / 2;
}

/** The records that are clearly about this text; of each type, the closest first. */
export function relevantRecords(store: Store, text: string, filter: Filter): Relevant[] {
  const query = parseQuery(text).filter(({ term }) => priorSpecificity(term) > 0);
  const massOf = (weight: (concept: Concept) => number) =>
    query.reduce((all, concept) => all + (concept.joined ? 0 : weight(concept)), 0);
  if (massOf(({ term }) => priorSpecificity(term)) < 1) return [];
  const corpora = corporaOf(store, filter);
  const rarestFirst = query.toSorted((left, right) => priorSpecificity(right.term) - priorSpecificity(left.term));
  const shortlists = corpora.map((corpus) => shortlist(store, corpus, rarestFirst, filter));
  const clues = query.map((concept) => ({ ...concept, specificity: specificity(concept.term, shortlists) }));
  const mass = massOf(({ term }) => specificity(term, shortlists));
  const turns = corpora.find(({ type }) => type === 'turn')?.records ?? 0;

  function judge(entry: Entry, { records }: Corpus): Relevant[] {
    const { shared, evidence: direct } = compare(entry.terms, clues);
    const bar = noteBar(entry, records, mass);
    const evidence = direct + (entry.type === 'note' ? agreement(entry.terms, clues, shared) : 0);
    const passes =
      entry.type === 'note'
        ? evidence >= bar || (direct >= RARE && direct >= mass / 2)
        : historyPasses(store, entry, clues, evidence, mass, turns);
    return passes ? [{ entry, evidence, words: [...new Set(shared.map(({ word }) => word))] }] : [];
  }

  return shortlists.flatMap(({ corpus, weighed }) => {
    const passing = loadEntries(store, corpus.type, candidates(store, corpus, weighed, filter, CANDIDATES[corpus.type]))
      .flatMap((entry) => judge(entry, corpus))
      .sort((left, right) => right.evidence - left.evidence || right.entry.time - left.entry.time);
    return passing.filter(({ evidence }) => evidence >= RUNNER_UP_SHARE * (passing[0]?.evidence ?? 0));
  });
}
