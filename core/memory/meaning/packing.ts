// How vectors are stored: a byte for each number, and a sketch with a bit for each, by which a search shortlists.
import { MODEL } from '../model/files.ts';
import type { Vector } from '../model/vector.ts';

const SIZE = MODEL.dimensions;
const SIGN_WORDS = SIZE / 32;
/** A sketch is its entry's id and then the signs, so that the sketches of many rows can be read as one blob. */
const SKETCH_WORDS = 1 + SIGN_WORDS;
const SKETCH_BYTES = 4 * SKETCH_WORDS;
/** No number of a unit vector of this size comes near 0.5. */
const SCALE = 254;

const bytesOf = ({ buffer }: Int8Array | Uint32Array) => Buffer.from(buffer);

function signsOf(vector: Vector): Uint32Array {
  const signs = new Uint32Array(SIGN_WORDS);
  vector.forEach((number, at) => {
    if (number > 0) signs[at >> 5] = (signs[at >> 5] ?? 0) | (1 << (at & 31));
  });
  return signs;
}

/** A piece without a vector is stored as zeros, and has no sketch. */
export function pack(id: number, pieces: (Vector | undefined)[]): { sketches: Buffer; vectors: Buffer } {
  const vectors = new Int8Array(pieces.length * SIZE);
  pieces.forEach((vector, at) => {
    vectors.set(vector?.map((number) => Math.max(-127, Math.min(127, Math.round(number * SCALE)))) ?? [], at * SIZE);
  });
  const sketches = Uint32Array.from(pieces.flatMap((vector) => (vector ? [id, ...signsOf(vector)] : [])));
  return { sketches: bytesOf(sketches), vectors: bytesOf(vectors) };
}

/** The sum of the pieces' vectors, and how many pieces there are. */
export function packedSum(entries: Buffer[]): { sum: Vector; pieces: number } {
  const sum = new Float32Array(SIZE);
  let pieces = 0;
  for (const vectors of entries) {
    const bytes = new Int8Array(vectors.buffer, vectors.byteOffset, vectors.length);
    for (let start = 0; start < bytes.length; start += SIZE, pieces++) {
      for (let at = 0; at < SIZE; at++) sum[at] = (sum[at] ?? 0) + (bytes[start + at] ?? 0) / SCALE;
    }
  }
  return { sum, pieces };
}

/** The cosine of `query` and each piece, without unpacking them. 0 for a piece that the model could not read. */
export function packedLikenesses(query: Vector, vectors: Buffer): number[] {
  const bytes = new Int8Array(vectors.buffer, vectors.byteOffset, vectors.length);
  const likenesses: number[] = [];
  for (let start = 0; start < bytes.length; start += SIZE) {
    let sum = 0;
    for (let at = 0; at < query.length; at++) sum += (query[at] ?? 0) * (bytes[start + at] ?? 0);
    likenesses.push(sum / SCALE);
  }
  return likenesses;
}

/** The ids of about `count` entries, evenly spread. */
export function sampleOf(blocks: Buffer[], count: number): number[] {
  const total = blocks.reduce((all, { length }) => all + length / SKETCH_BYTES, 0);
  const stride = SKETCH_BYTES * Math.max(1, Math.floor(total / count));
  const ids = new Set<number>();
  let offset = 0;
  for (const block of blocks) {
    for (; offset < block.length; offset += stride) ids.add(block.readUInt32LE(offset));
    offset -= block.length;
  }
  return [...ids];
}

function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

function wordsOf(block: Buffer): Int32Array {
  const aligned = block.byteOffset % 4 === 0 ? block : new Uint8Array(block);
  return new Int32Array(aligned.buffer, aligned.byteOffset, aligned.length / 4);
}

/** Where the next sketch starts that differs in at most `limit` signs, or else the end. Nearly all of a scan is spent here. */
function nextWithin(words: Int32Array, from: number, signs: Int32Array, limit: number): number {
  let start = from;
  while (start < words.length && distanceAt(words, start, signs) > limit) start += SKETCH_WORDS;
  return start;
}

function distanceAt(words: Int32Array, start: number, signs: Int32Array): number {
  let distance = 0;
  for (let at = 0; at < SIGN_WORDS; at++) distance += countBits((words[start + 1 + at] ?? 0) ^ (signs[at] ?? 0));
  return distance;
}

/** The ids of about `count` entries: those with a sketch that differs from the query's in the fewest signs. */
export function closestSketches(query: Vector, blocks: Buffer[], count: number): number[] {
  const signs = new Int32Array(signsOf(query).buffer);
  const byDistance: number[][] = Array.from({ length: SIZE + 1 }, () => []);
  let [limit, held] = [SIZE, 0];
  for (const words of blocks.map(wordsOf)) {
    let start = nextWithin(words, 0, signs, limit);
    while (start < words.length) {
      byDistance[distanceAt(words, start, signs)]?.push((words[start] ?? 0) >>> 0);
      held++;
      while (held - (byDistance[limit]?.length ?? 0) >= count) held -= byDistance[limit--]?.length ?? 0;
      start = nextWithin(words, start + SKETCH_WORDS, signs, limit);
    }
  }
  return [...new Set(byDistance.slice(0, limit + 1).flat())].slice(0, count);
}
