// The last stage: the best records by words and the closest in meaning are ranked by their best piece.
// The weights were chosen on one real history and checked on another; see docs/benchmarks.md.

import type { Store } from '../../base/store/store.ts';
import type { PassageKind } from '../../contract/passages.ts';
import type { Corpus } from '../index/corpus.ts';
import type { Filter } from '../index/filter.ts';
import { distinctLikenesses, type Likenesses, nearestEntries } from '../meaning/nearness.ts';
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
  /** From 0 for a query of names and numbers, which mean nothing to the model, to 1 for plain words. */
  plainness: number;
}

interface ReadPiece extends WordMatch {
  /** Undefined until the piece has been embedded, and for a language that the model does not know. */
  likeness: number | undefined;
  weight: number;
}

interface Meaning {
  close: Entry[];
  likenessesOf: Likenesses;
}

const BY_WORDS = 30;
const BY_MEANING = { note: 10, turn: 25, fix: 5 };
/** A record that shares no word with the query is left out below this. */
const RELATED = 0.25;
/** Where nothing comes closer than this, the closest is not made much of. */
const CLOSE = 0.4;
/** A piece that has the very words, as of a quoted error, must not lose to one that is only like them. */
const COMPLETE = 0.8;
/** Without meaning, the whole record's words count as much as those of its best piece. */
const WEIGHTS = { record: 0.25, recordAlone: 1, piece: 1, meaning: 1.8 };
/** An answer says what was found. These others retell or foresee much, and so are close to any question. */
const KIND_WEIGHTS: Partial<Record<PassageKind, number>> = { answer: 1.1, plan: 0.9, report: 0.9, summary: 0.9 };

const keyOf = ({ type, id }: Entry) => `${type}${id}`;
const highest = (values: number[], floor: number) => values.reduce((most, value) => Math.max(most, value), floor);

function meaningOf(store: Store, { corpora, filter }: Sought, vector: Vector): Meaning {
  const sketches = new Map(corpora.map((corpus) => [corpus.type, sketchesOf(store, corpus, filter)]));
  const close = [...sketches].flatMap(([type, ofType]) => {
    const nearest = nearestEntries(store, type, ofType, vector, BY_MEANING[type]);
    const ids = nearest.flatMap(({ id, likeness }) => (likeness >= RELATED ? [id] : []));
    return loadEntries(store, type, ids);
  });
  return { close, likenessesOf: distinctLikenesses(store, sketches.get('turn') ?? [], vector) };
}

function readPieces(store: Store, { type, id, seq }: Entry, sought: Sought, meaning?: Meaning): ReadPiece[] {
  const likenesses = meaning?.likenessesOf(type, id);
  return recordPieces(store, type, seq).map(({ text, kind }, at) => ({
    ...sought.matchWords(text),
    likeness: likenesses?.[at],
    weight: (kind && KIND_WEIGHTS[kind]) ?? 1,
  }));
}

function pieceScorer(all: ReadPiece[], { vector, plainness }: Sought): (piece: ReadPiece) => number {
  const bestScore = highest(
    all.map(({ score }) => score),
    Number.EPSILON,
  );
  const closest = highest(
    all.map(({ likeness = 0 }) => likeness),
    CLOSE,
  );
  return ({ score, isComplete, likeness, weight }) => {
    const words = score / bestScore;
    const meaning = Math.max(likeness === undefined ? words : likeness / closest, isComplete ? COMPLETE : 0);
    return weight * (WEIGHTS.piece * words + (vector ? WEIGHTS.meaning * plainness * meaning : 0));
  };
}

/** `byWords` is best first. Only its head is ranked anew, so asking for more still only adds to the end. */
export function fuse(store: Store, byWords: Entry[], sought: Sought): Entry[] {
  const known = new Map(byWords.map((entry) => [keyOf(entry), entry]));
  const meaning = sought.vector && meaningOf(store, sought, sought.vector);
  const close = (meaning?.close ?? []).map((entry) => known.get(keyOf(entry)) ?? entry);
  const pool = new Set([...byWords.slice(0, BY_WORDS), ...close]);
  const read = [...pool].map((entry) => ({ entry, pieces: readPieces(store, entry, sought, meaning) }));
  const scoreOf = pieceScorer(
    read.flatMap(({ pieces }) => pieces),
    sought,
  );
  const factor = circumstanceFactor(sought.circumstances);
  const recordWeight = meaning ? WEIGHTS.record : WEIGHTS.recordAlone;
  const byRecord = ({ score }: Entry) => (recordWeight * score) / (byWords[0]?.score || 1);
  const head = read
    .map(({ entry, pieces }) => {
      const scores = pieces.map(scoreOf);
      // Pieces differ less in their scores than records do, so what else counts must count for less.
      const standing = Math.cbrt(factor(entry) * entry.standing);
      return { ...entry, pieces: scores, score: byRecord(entry) + standing * highest(scores, 0) };
    })
    .sort((left, right) => right.score - left.score || right.time - left.time || right.seq - left.seq);
  const floor = head.at(-1)?.score ?? 0;
  const tail = byWords.filter((entry) => !pool.has(entry));
  return [...head, ...tail.map((entry) => ({ ...entry, score: Math.min(floor, byRecord(entry)) }))];
}
