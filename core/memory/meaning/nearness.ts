import type { Store } from '../../base/store/store.ts';
import type { RecordType } from '../../contract/memory.ts';
import { MODEL } from '../model/files.ts';
import { similarity, type Vector } from '../model/vector.ts';
import { closestSketches, packedLikenesses, sampleOf } from './packing.ts';
import { packedVectorsOf, vectorsOf } from './vectors.ts';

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
export function nearestEntries(store: Store, type: RecordType, sketches: Buffer, query: Vector, count: number): Near[] {
  return closestSketches(query, sketches, SHORTLIST_FACTOR * count)
    .map((id) => ({ id, likeness: Math.max(...likenessesOf(store, type, id, query)) }))
    .sort((left, right) => right.likeness - left.likeness)
    .slice(0, count);
}

function usualVector(store: Store, turnSketches: Buffer): Float32Array {
  const sample = sampleOf(turnSketches, SAMPLED_ENTRIES).flatMap((id) => vectorsOf(store, 'turn', id));
  const share = 1 / (sample.length + TELLING_SAMPLE);
  const usual = new Float32Array(MODEL.dimensions);
  for (const piece of sample.filter((piece) => piece !== undefined)) {
    for (let at = 0; at < usual.length; at++) usual[at] = (usual[at] ?? 0) + share * (piece[at] ?? 0);
  }
  return usual;
}

/**
 * All that is said in a project is alike, in being about that project. This gives the cosine of the query and a piece
 * after their common part is taken from both.
 */
export function distinctLikeness(store: Store, turnSketches: Buffer, query: Vector): (piece: Vector) => number {
  const usual = usualVector(store, turnSketches);
  const common = similarity(usual, usual);
  const queryUsual = similarity(query, usual);
  return (piece) => {
    const pieceUsual = similarity(piece, usual);
    const lengths = Math.sqrt((1 - 2 * queryUsual + common) * (1 - 2 * pieceUsual + common));
    return (similarity(query, piece) - queryUsual - pieceUsual + common) / lengths;
  };
}
