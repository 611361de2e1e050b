// Whether a record is close enough to a text, in meaning and in words, to be said unasked.
// docs/benchmarks.md says on what the constants were chosen.

import type { Store } from '../../base/store/store.ts';
import { DAY_MS } from '../../base/system/time.ts';
import { recordPieces } from '../meaning/pieces.ts';
import type { Entry } from '../search/rank.ts';
import { termsOf } from '../terms/terms.ts';
import { type Clue, type Overlap, overlaps, specificityOf } from './clues.ts';
import { wordEvidence } from './note-relevance.ts';
import { RARE } from './plain-words.ts';
import type { TaskBranch } from './task-branch.ts';

export interface Candidate {
  entry: Entry;
  /** How like the text each of its pieces is. */
  likenesses: number[];
  shared: Overlap[];
  /** Its words alone would have it told. */
  passesByWords: boolean;
}

export interface Setting {
  now: number;
  task: TaskBranch | undefined;
}

export interface Judgement {
  /** Above 0 when the record should be told. */
  margin: number;
  /** How well each of its pieces fits. */
  pieces?: number[];
}

/** What each sign adds to the likeness, and what the sum must reach. */
const TURN = { words: 0.15, rareWords: 0.25, recency: 0.1, branch: 0.25, bar: 0.94 };
const NOTE = { words: 0.03, passing: 0.08, bar: 0.43 };
/** A new task mostly follows on from the last few days' work. */
const RECENCY_HALF_LIFE = 2 * DAY_MS;
/** A piece that is less alike is not worth reading for its words. */
const HOPELESS = 0.4;
/** Among more notes than usual, one comes closer by chance. */
const CROWDING = { usual: 30, effect: 0.02 };

/** A turn is on many things, so one of its pieces must be alike and have telling words in common too. */
export function judgeTurn(store: Store, candidate: Candidate, clues: Clue[], { now, task }: Setting): Judgement {
  const { entry, likenesses, shared, passesByWords } = candidate;
  const texts = Math.max(...likenesses) < HOPELESS ? [] : recordPieces(store, entry.type, entry.seq);
  const pieces = likenesses.map((likeness, at) => {
    const terms = likeness < HOPELESS ? [] : termsOf(texts[at]?.text ?? '');
    return likeness + TURN.words * Math.log1p(specificityOf(overlaps(` ${terms.join(' ')} `, clues)));
  });
  const recency = TURN.recency * 0.5 ** (Math.max(0, now - entry.time) / RECENCY_HALF_LIFE);
  const isNamed = passesByWords && shared.some(({ clue, share }) => share * clue.specificity >= RARE);
  const sameTask = task && entry.branch === task.branch ? TURN.branch * task.rarity : 0;
  return { margin: Math.max(...pieces) + recency + sameTask + (isNamed ? TURN.rareWords : 0) - TURN.bar, pieces };
}

/** `notes` is how many there are to choose from. */
export function judgeNote({ likenesses, shared, passesByWords }: Candidate, notes: number): Judgement {
  const words = NOTE.words * wordEvidence(shared) + (passesByWords ? NOTE.passing : 0);
  const bar = NOTE.bar + CROWDING.effect * Math.log(Math.max(1, notes / CROWDING.usual));
  return { margin: Math.max(...likenesses) + words - bar };
}
