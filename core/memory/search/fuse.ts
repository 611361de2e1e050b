// The last stage: the best records by words and the closest in meaning are ranked by their best piece.
// The weights were chosen on one real history and checked on another; see docs/benchmarks.md.

import type { Store } from '../../base/store/store.ts';
import type { Corpus } from '../index/corpus.ts';
import type { Filter } from '../index/filter.ts';
import { pieceTexts } from '../meaning/pieces.ts';
import { closestEntries, likenessOf } from '../meaning/vectors.ts';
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
}

const BY_WORDS = 30;
const BY_MEANING = { note: 10, turn: 25, fix: 5 };
/** Texts that have nothing to do with each other come this close. */
const CHANCE = 0.15;
/** A record that shares no word with the query is left out below this. */
const RELATED = 0.25;
/** Where nothing comes closer than this, the closest is not made much of. */
const CLOSE = 0.5;
const WEIGHTS = { record: 0.7, piece: 1, meaning: 2 };

const keyOf = ({ type, id }: Entry) => `${type}${id}`;
const highest = (values: number[], floor: number) => values.reduce((most, value) => Math.max(most, value), floor);

function closeEntries(store: Store, { corpora, filter, vector }: Sought): Entry[] {
  if (!vector) return [];
  return corpora.flatMap((corpus) => {
    const close = closestEntries(store, corpus, filter, vector, BY_MEANING[corpus.type]);
    const ids = close.flatMap(({ id, likeness }) => (likeness >= RELATED ? [id] : []));
    return loadEntries(store, corpus.type, ids);
  });
}

function readPieces(store: Store, { type, id, seq }: Entry, { vector, matchWords }: Sought): ReadPiece[] {
  const likenesses = vector && likenessOf(store, type, [id], vector).get(id);
  return pieceTexts(store, type, seq).map((text, at) => ({ ...matchWords(text), likeness: likenesses?.[at] }));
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
  return ({ score, isComplete, likeness }) => {
    const words = score / bestScore;
    const measured = likeness === undefined ? words : Math.max(0, likeness - CHANCE) / (closest - CHANCE);
    // A piece that has the very words, as of a quoted error, must not lose to one that is only like them.
    const meaning = isComplete ? Math.max(measured, 0.8) : measured;
    return WEIGHTS.piece * words + (vector ? WEIGHTS.meaning * plainness * meaning : 0);
  };
}

/** `byWords` is best first. Only its head is ranked anew, so asking for more still only adds to the end. */
export function fuse(store: Store, byWords: Entry[], sought: Sought): Entry[] {
  const known = new Map(byWords.map((entry) => [keyOf(entry), entry]));
  const close = closeEntries(store, sought).map((entry) => known.get(keyOf(entry)) ?? entry);
  const pool = new Set([...byWords.slice(0, BY_WORDS), ...close]);
  const read = [...pool].map((entry) => ({ entry, pieces: readPieces(store, entry, sought) }));
  const scoreOf = pieceScorer(
    read.flatMap(({ pieces }) => pieces),
    sought,
  );
  const factor = circumstanceFactor(sought.circumstances);
  const byRecord = ({ score }: Entry) => (WEIGHTS.record * score) / (byWords[0]?.score || 1);
  const head = read
    .map(({ entry, pieces }) => {
      const scores = pieces.map(scoreOf);
      const standing = (factor(entry) * entry.standing) ** 0.5;
      return { ...entry, pieces: scores, score: byRecord(entry) + standing * highest(scores, 0) };
    })
    .sort((left, right) => right.score - left.score || right.time - left.time || right.seq - left.seq);
  const floor = head.at(-1)?.score ?? 0;
  const tail = byWords.filter((entry) => !pool.has(entry));
  return [...head, ...tail.map((entry) => ({ ...entry, score: Math.min(floor, byRecord(entry)) }))];
}
