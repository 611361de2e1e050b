import type { Store } from '../../base/store/store.ts';
import type { RecordType } from '../../contract/memory.ts';
import { similarity, type Vector } from '../model/vector.ts';
import { closestSketches, packedLikenesses, packedSum, sampleOf } from './packing.ts';
import { packedVectorsOf } from './vectors.ts';

export interface Near {
  id: number;
  /** Of its closest piece. */
  likeness: number;
}

/** Signs alone rank roughly, so this many times as many entries as are wanted are compared in full. */
const SHORTLIST_FACTOR = 4;
const SAMPLED_ENTRIES = 60;
/** Fewer pieces than about this many say little of what is usual. */
const TELLING_SAMPLE = 50;

/** How like `query` each piece of an entry is. 0 for a piece that the model could not read. */
export function likenessesOf(store: Store, type: RecordType, id: number, query: Vector): number[] {
  return packedLikenesses(query, packedVectorsOf(store, type, id));
}

/** Of the entries that have these sketches, those with the pieces most like `query`, the closest first. */
export function nearestEntries(
  store: Store,
  type: RecordType,
  sketches: Buffer[],
  query: Vector,
  count: number,
): Near[] {
  return closestSketches(query, sketches, SHORTLIST_FACTOR * count)
    .map((id) => ({ id, likeness: Math.max(...likenessesOf(store, type, id, query)) }))
    .sort((left, right) => right.likeness - left.likeness)
    .slice(0, count);
}

function usualVector(store: Store, turnSketches: Buffer[]): Vector {
  const sample = sampleOf(turnSketches, SAMPLED_ENTRIES).map((id) => packedVectorsOf(store, 'turn', id));
  const { sum, pieces } = packedSum(sample);
  return sum.map((number) => number / (pieces + TELLING_SAMPLE));
}

/** For each piece of an entry. Undefined for one that the model could not read, and none until it has been embedded. */
export type Likenesses = (type: RecordType, id: number) => (number | undefined)[];

/**
 * All that is said in a project is alike, in being about that project. This gives the cosine of the query and a piece
 * after their common part is taken from both.
 */
export function distinctLikenesses(store: Store, turnSketches: Buffer[], query: Vector): Likenesses {
  const usual = usualVector(store, turnSketches);
  const common = similarity(usual, usual);
  const queryUsual = similarity(query, usual);
  return (type, id) => {
    const vectors = packedVectorsOf(store, type, id);
    const toUsual = packedLikenesses(usual, vectors);
    return packedLikenesses(query, vectors).map((likeness, at) => {
      const pieceUsual = toUsual[at] ?? 0;
      const lengths = Math.sqrt((1 - 2 * queryUsual + common) * (1 - 2 * pieceUsual + common));
      return likeness === 0 ? undefined : (likeness - queryUsual - pieceUsual + common) / lengths;
    });
  };
}

/** A session's first words say what all of it is for, which its later turns take as known. */
export function openingLikenesses(store: Store, likenessesOf: Likenesses): (session: string) => number | undefined {
  const known = new Map<string, number | undefined>();
  return (session) => {
    if (!known.has(session)) {
      const first = store.get<{ id: number }>(
        `SELECT e.id FROM turns CROSS JOIN turn_terms AS e USING (seq) WHERE session_id = ? || '' ORDER BY started_at LIMIT 1`,
        session,
      );
      known.set(session, first && likenessesOf('turn', first.id)[0]);
    }
    return known.get(session);
  };
}
