// How vectors are stored: a byte for each number, and a sketch with a bit for each, by which a search shortlists.
import { MODEL } from '../model/files.ts';
import type { Vector } from '../model/vector.ts';

const SIZE = MODEL.dimensions;
const SIGN_WORDS = SIZE / 32;
/** A sketch is its entry's id and then the signs, so that the sketches of many rows can be read as one blob. */
const SKETCH_WORDS = 1 + SIGN_WORDS;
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

/** Undefined for a piece that the model could not read. */
export function unpack(vectors: Buffer): (Vector | undefined)[] {
  const bytes = new Int8Array(vectors.buffer, vectors.byteOffset, vectors.length);
  const numbers = new Float32Array(bytes.length);
  for (let at = 0; at < bytes.length; at++) numbers[at] = (bytes[at] ?? 0) / SCALE;
  return Array.from({ length: numbers.length / SIZE }, (_, at) => {
    const piece = numbers.subarray(at * SIZE, (at + 1) * SIZE);
    return piece.some(Boolean) ? piece : undefined;
  });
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

/** The ids of at most `count` entries, evenly spread. */
export function sampleOf(sketches: Buffer, count: number): number[] {
  const total = sketches.length / (4 * SKETCH_WORDS);
  const places = Array.from({ length: Math.min(count, total) }, (_, at) => Math.floor(at * Math.max(1, total / count)));
  return [...new Set(places.map((place) => sketches.readUInt32LE(place * 4 * SKETCH_WORDS)))];
}

function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** The ids of about `count` entries: those with a sketch that differs from the query's in the fewest signs. */
export function closestSketches(query: Vector, sketches: Buffer, count: number): number[] {
  const aligned = sketches.byteOffset % 4 === 0 ? sketches : new Uint8Array(sketches);
  const words = new Int32Array(aligned.buffer, aligned.byteOffset, aligned.length / 4);
  const signs = new Int32Array(signsOf(query).buffer);
  const byDistance: number[][] = Array.from({ length: SIZE + 1 }, () => []);
  let [limit, held] = [SIZE, 0];
  for (let start = 0; start < words.length; start += SKETCH_WORDS) {
    let distance = 0;
    for (let at = 0; at < SIGN_WORDS; at++) distance += countBits((words[start + 1 + at] ?? 0) ^ (signs[at] ?? 0));
    if (distance > limit) continue;
    byDistance[distance]?.push((words[start] ?? 0) >>> 0);
    held++;
    while (held - (byDistance[limit]?.length ?? 0) >= count) held -= byDistance[limit--]?.length ?? 0;
  }
  return [...new Set(byDistance.slice(0, limit + 1).flat())].slice(0, count);
}
