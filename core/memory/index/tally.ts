// Adding up lists of postings.

/** For each id, the summed value of the lists that have it. */
export function tally(lists: { ids: number[]; value: number }[]): Map<number, number> {
  const sums = new Map<number, number>();
  for (const { ids, value } of lists) ids.forEach((id) => void sums.set(id, (sums.get(id) ?? 0) + value));
  return sums;
}

/** The ids that score highest, the newer among equals. An id's remainder picks the factor of its sum. */
export function bestIds(sums: Map<number, number>, factors: number[], wanted: number): number[] {
  let best: { id: number; score: number }[] = [];
  let bar = { id: 0, score: Number.NEGATIVE_INFINITY };
  const cut = () => best.sort((left, right) => right.score - left.score || right.id - left.id).slice(0, wanted);
  sums.forEach((sum, id) => {
    const score = sum * (factors[id % factors.length] ?? 1);
    if (score < bar.score || (score === bar.score && id < bar.id)) return;
    if (best.push({ id, score }) < 2 * wanted) return;
    best = cut();
    bar = best.at(-1) ?? bar;
  });
  return cut().map(({ id }) => id);
}
