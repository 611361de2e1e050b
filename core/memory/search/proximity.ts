// What it says that a query's words stand close together in a record. Distances are in characters of stored terms.

/** Where one of the query's words occurs. */
export interface Mention {
  place: number;
  concept: number;
  value: number;
}

/** About three words. */
const NEAR = 24;
const NEARNESS_WEIGHT = 0.25;
/** About two sentences. */
const PASSAGE = 160;
const LONG_RECORD = 4 * PASSAGE;

/** The mentions that lie within `reach` after this one. All are in the record's order. */
function following(mentions: Mention[], at: number, reach: number): Mention[] {
  const last = (mentions[at]?.place ?? 0) + reach;
  let end = at + 1;
  while ((mentions[end]?.place ?? Number.POSITIVE_INFINITY) <= last) end++;
  return mentions.slice(at + 1, end);
}

/** Credit for each word that stands next to an earlier word of the query, in either order. */
export function nearness(mentions: Mention[]): number {
  const credits = new Map<number, number>();
  mentions.forEach((first, at) => {
    for (const second of following(mentions, at, NEAR)) {
      if (second.concept === first.concept) continue;
      const later = Math.max(first.concept, second.concept);
      credits.set(later, Math.max(credits.get(later) ?? 0, Math.min(first.value, second.value)));
    }
  });
  return NEARNESS_WEIGHT * [...credits.values()].reduce((all, credit) => all + credit, 0);
}

/** The concepts of the passage that has most of the query. Empty if the record is short, or no passage has two. */
export function bestPassage(mentions: Mention[], length: number): Set<number> {
  let best = { concepts: new Set<number>(), value: 0 };
  if (length < LONG_RECORD) return best.concepts;
  mentions.forEach((first, at) => {
    const others = following(mentions, at, PASSAGE);
    if (others.length === 0) return;
    const passage = { concepts: new Set([first.concept]), value: first.value };
    for (const { concept, value } of others) {
      if (!passage.concepts.has(concept)) passage.value += value;
      passage.concepts.add(concept);
    }
    if (passage.concepts.size > 1 && passage.value > best.value) best = passage;
  });
  return best.concepts;
}
