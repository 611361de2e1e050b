/** What a text means to the model. Its length is 1. */
export type Vector = Float32Array;

/** Gives undefined for a text that the model cannot read. */
export type Embed = (texts: string[]) => Promise<(Vector | undefined)[]>;

/** The cosine: near 0 for unrelated texts, and 1 for the same. */
export function similarity(left: ArrayLike<number>, right: ArrayLike<number>): number {
  let sum = 0;
  for (let at = 0; at < left.length; at++) sum += (left[at] ?? 0) * (right[at] ?? 0);
  return sum;
}

export function normalized(numbers: Float32Array): Vector {
  const length = Math.sqrt(similarity(numbers, numbers)) || 1;
  return numbers.map((number) => number / length);
}

/** Undefined for no vectors. */
export function centreOf(vectors: number[][]): Vector | undefined {
  const sumAt = (at: number) => vectors.reduce((sum, vector) => sum + (vector[at] ?? 0), 0);
  return vectors[0] && normalized(Float32Array.from(vectors[0].keys(), sumAt));
}
