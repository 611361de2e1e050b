// The last stage: the best records by words and the closest in meaning are ranked by their best pieces.
// The weights were chosen where two real histories agreed; see docs/benchmarks.md.

import type { Store } from '../../base/store/store.ts';
import type { PassageKind } from '../../contract/passages.ts';
import type { Corpus } from '../index/corpus.ts';
import type { Filter } from '../index/filter.ts';
import { distinctLikenesses, type Likenesses, nearestEntries, openingLikenesses } from '../meaning/nearness.ts';
import { recordPieces } from '../meaning/pieces.ts';
import { sketchesOf } from '../meaning/sketches.ts';
import type { Vector } from '../model/vector.ts';
import { type Circumstances, circumstanceFactor } from './circumstances.ts';
import { type Entry, loadEntries } from './rank.ts';
import type { WordMatch } from './word-match.ts';

export interface Sought {
  corpora: Corpus[];
  filter: Filter;
  circumstances: Circumstances;
  matchWords(text: string): WordMatch;
  vector?: Vector | undefined;
  /** From 0 for a query of names and numbers, which mean nothing to the model, to 1 for plain words. 0 without a vector. */
  plainness: number;
}

interface Meaning {
  close: Entry[];
  likenessesOf: Likenesses;
  openingLikeness(session: string): number | undefined;
}

interface Candidate {
  entry: Entry;
  /** Its score by words, as a share of the best. */
  words: number;
  /** Of each piece, as a share of the closest. Undefined where there is no vector. */
  meanings: (number | undefined)[];
  /** The same for the first piece of its session. */
  opening: number;
}

interface ReadPiece extends WordMatch {
  meaning: number | undefined;
  weight: number;
}

const BY_WORDS = 30;
const BY_MEANING = { note: 10, turn: 50, fix: 5 };
/** Reading a record's pieces is most of a search's time, so only this many of the candidates are read. */
const READ = 30;
/** These are read whatever they mean. */
const SURE_BY_WORDS = 8;
/** A record that shares no word with the query is left out below this. */
const RELATED = 0.25;
/** Where nothing comes closer than this, the closest is not made much of. */
const CLOSE = 0.4;
/** A piece that has the very words, as of a quoted error, must not lose to one that is only like them. */
const COMPLETE = 0.8;
/** Without meaning, the whole record's words count as much as those of its best piece. */
const WEIGHTS = { record: 0.25, recordAlone: 1, piece: 1, meaning: 1.8, opening: 0.35 };
/** A record that is on the question has more than one piece on it. */
const SECOND_PIECE_SHARE = 0.12;
/** What stands for the opening of a record that has none, as a share of its own likeness. */
const NO_OPENING = 0.5;
/** An answer says what was found. These others retell or foresee much, and so are close to any question. */
const KIND_WEIGHTS: Partial<Record<PassageKind, number>> = { answer: 1.1, plan: 0.9, report: 0.9, summary: 0.9 };

const between = (from: number, to: number, share: number) => from + share * (to - from);
const keyOf = ({ type, id }: Entry) => `${type}${id}`;
const highest = (values: (number | undefined)[], floor: number) =>
  values.reduce<number>((most, value) => Math.max(most, value ?? floor), floor);

function meaningOf(store: Store, { corpora, filter }: Sought, vector: Vector): Meaning {
  const sketches = new Map(corpora.map((corpus) => [corpus.type, sketchesOf(store, corpus, filter)]));
  const close = [...sketches].flatMap(([type, ofType]) => {
    const nearest = nearestEntries(store, type, ofType, vector, BY_MEANING[type]);
    const ids = nearest.flatMap(({ id, likeness }) => (likeness >= RELATED ? [id] : []));
    return loadEntries(store, type, ids);
  });
  const likenessesOf = distinctLikenesses(store, sketches.get('turn') ?? [], vector);
  return { close, likenessesOf, openingLikeness: openingLikenesses(store, likenessesOf) };
}

/** The best by words come first. */
function candidatesOf(store: Store, byWords: Entry[], sought: Sought): Candidate[] {
  const known = new Map(byWords.map((entry) => [keyOf(entry), entry]));
  const meaning = sought.vector && meaningOf(store, sought, sought.vector);
  const close = (meaning?.close ?? []).map((entry) => known.get(keyOf(entry)) ?? entry);
  const pool = [...new Set([...byWords.slice(0, BY_WORDS), ...close])].map((entry) => ({
    entry,
    likenesses: meaning?.likenessesOf(entry.type, entry.id) ?? [],
  }));
  const closest = highest(
    pool.flatMap(({ likenesses }) => likenesses),
    CLOSE,
  );
  return pool.map(({ entry, likenesses }) => {
    const words = entry.score / (byWords[0]?.score || 1);
    const meanings = likenesses.map((likeness) => likeness && likeness / closest);
    const opening = entry.type === 'turn' && entry.session ? meaning?.openingLikeness(entry.session) : undefined;
    return { entry, words, meanings, opening: opening ? opening / closest : NO_OPENING * highest(meanings, 0) };
  });
}

/** By what is known of them before their pieces are read. */
function mostPromisingFirst(candidates: Candidate[], { plainness }: Sought): Candidate[] {
  const promise = ({ words, meanings, opening }: Candidate) =>
    words + plainness * (WEIGHTS.meaning * (highest(meanings, 0) || words) + WEIGHTS.opening * opening);
  const others = candidates.slice(SURE_BY_WORDS).sort((left, right) => promise(right) - promise(left));
  return [...candidates.slice(0, SURE_BY_WORDS), ...others];
}

function readPieces(store: Store, { entry, meanings }: Candidate, { matchWords }: Sought): ReadPiece[] {
  return recordPieces(store, entry.type, entry.seq).map(({ text, kind }, at) => ({
    ...matchWords(text),
    meaning: meanings[at],
    weight: (kind && KIND_WEIGHTS[kind]) ?? 1,
  }));
}

/** `brevity` is the share of the records that are a single piece. */
function pieceScorer(all: ReadPiece[], brevity: number, { vector, plainness }: Sought) {
  const bestScore = highest(
    all.map(({ score }) => score),
    Number.EPSILON,
  );
  return (piece: ReadPiece, recordWords: number): number => {
    const words = between(piece.score / bestScore, recordWords, brevity);
    const meaning = Math.max(piece.meaning ?? words, piece.isComplete ? COMPLETE : 0);
    return piece.weight * (WEIGHTS.piece * words + (vector ? WEIGHTS.meaning * plainness * meaning : 0));
  };
}

function bestOf(scores: number[]): number {
  const [best = 0, second = best] = scores.toSorted((left, right) => right - left);
  return between(best, second, SECOND_PIECE_SHARE);
}

function rankByPieces(store: Store, candidates: Candidate[], sought: Sought): Entry[] {
  const read = candidates.map((candidate) => ({ ...candidate, pieces: readPieces(store, candidate, sought) }));
  // Among short records a piece tells nothing new, while the record's score knows its neighbours, session and date.
  const brevity = read.filter(({ pieces }) => pieces.length === 1).length / read.length;
  const scoreOf = pieceScorer(
    read.flatMap(({ pieces }) => pieces),
    brevity,
    sought,
  );
  const factor = circumstanceFactor(sought.circumstances);
  const recordWeight = between(WEIGHTS.record, WEIGHTS.recordAlone, sought.vector ? brevity : 1);
  return read
    .map(({ entry, words, opening, pieces }) => {
      const scores = pieces.map((piece) => scoreOf(piece, words));
      // Pieces differ less in their scores than records do, so what else counts must count for less.
      const standing = Math.cbrt(factor(entry) * entry.standing);
      const context = recordWeight * words + WEIGHTS.opening * sought.plainness * opening;
      return { ...entry, pieces: scores, score: context + standing * bestOf(scores) };
    })
    .sort((left, right) => right.score - left.score || right.time - left.time || right.seq - left.seq);
}

/** `byWords` is best first. Only its head is ranked anew, so asking for more still only adds to the end. */
export function fuse(store: Store, byWords: Entry[], sought: Sought): Entry[] {
  const candidates = mostPromisingFirst(candidatesOf(store, byWords, sought), sought);
  const head = rankByPieces(store, candidates.slice(0, READ), sought);
  const ranked = new Set(head.map(keyOf));
  const others = new Set([...candidates.map(({ entry }) => entry), ...byWords]);
  const tail = [...others].filter((entry) => !ranked.has(keyOf(entry)));
  const floor = head.at(-1)?.score ?? 0;
  return [...head, ...tail.map((entry, at) => ({ ...entry, score: (floor * READ) / (READ + at + 1) }))];
}
