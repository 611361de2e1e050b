// The words of a text as clues to what it is about, and what a record shares with them.
import { type Concept, occurrences } from '../index/query.ts';

export interface Clue extends Concept {
  /** How much it says about a subject. */
  specificity: number;
  /** How many of the notes have it. */
  notes: number;
}

export interface Question {
  clues: Clue[];
  /** The summed specificity of its words. */
  mass: number;
}

export interface Overlap {
  clue: Clue;
  /** 1 for the word itself, and less for a synonym. */
  share: number;
}

const SYNONYM_SHARE = 0.75;

/** First the same words, then synonyms; each of the record's terms counts once. */
export function overlaps(terms: string, clues: Clue[]): Overlap[] {
  const found = new Map<Clue, Overlap>();
  const used = new Set<number>();
  for (const [index, share] of [1, SYNONYM_SHARE].entries()) {
    for (const clue of clues) {
      const form = clue.forms[index];
      const places = form && !found.has(clue) ? occurrences(form, terms) : [];
      if (places.every((place) => used.has(place))) continue;
      for (const place of places) used.add(place);
      found.set(clue, { clue, share });
    }
  }
  return [...found.values()];
}

export function specificityOf(shared: Overlap[]): number {
  return shared.reduce((all, { clue, share }) => all + share * clue.specificity, 0);
}
