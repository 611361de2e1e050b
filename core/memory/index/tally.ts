// Adding up lists of postings. They are sorted, and merging them is several times faster than filling a Map.

/** Ids from the newest down, each with its sum. */
interface Tally {
  ids: ArrayLike<number>;
  sums: Float64Array;
}

function merge(left: Tally, right: Tally): Tally {
  const ids = new Float64Array(left.ids.length + right.ids.length);
  const sums = new Float64Array(ids.length);
  let size = 0;
  for (let inLeft = 0, inRight = 0; inLeft + inRight < ids.length; size++) {
    const leftId = inLeft < left.ids.length ? (left.ids[inLeft] ?? 0) : 0;
    const rightId = inRight < right.ids.length ? (right.ids[inRight] ?? 0) : 0;
    ids[size] = Math.max(leftId, rightId);
    sums[size] =
      (leftId >= rightId ? (left.sums[inLeft++] ?? 0) : 0) + (rightId >= leftId ? (right.sums[inRight++] ?? 0) : 0);
  }
  return { ids: ids.subarray(0, size), sums };
}

/** For each id, the summed value of the lists that have it. Ids are above zero. */
export function tally(lists: { ids: number[]; value: number }[]): Tally {
  const queue: Tally[] = lists
    .filter(({ ids }) => ids.length > 0)
    .sort((left, right) => left.ids.length - right.ids.length)
    .map(({ ids, value }) => ({ ids: new Float64Array(ids), sums: new Float64Array(ids.length).fill(value) }));
  for (;;) {
    const [left = { ids: [], sums: new Float64Array() }, right] = queue.splice(0, 2);
    if (!right) return left;
    queue.push(merge(left, right));
  }
}

/** The ids that score highest, the newer among equals. An id's remainder picks the factor of its sum. */
export function bestIds({ ids, sums }: Tally, factors: number[], wanted: number): number[] {
  let best: { id: number; score: number }[] = [];
  let bar = Number.NEGATIVE_INFINITY;
  const cut = () => best.sort((left, right) => right.score - left.score).slice(0, wanted);
  for (let at = 0; at < ids.length; at++) {
    const id = ids[at] ?? 0;
    const score = (sums[at] ?? 0) * (factors[id % factors.length] ?? 1);
    if (score <= bar) continue;
    if (best.push({ id, score }) < 2 * wanted) continue;
    best = cut();
    bar = best.at(-1)?.score ?? bar;
  }
  return cut().map(({ id }) => id);
}
