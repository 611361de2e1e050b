// How strongly a text points to a note. The constants were chosen on the tuning half of test/bench/prompts.
import { CUES_MARK } from '../index/entries.ts';
import type { Entry } from '../search/rank.ts';
import { isUnspaced } from '../terms/terms.ts';
import { type Overlap, overlaps, specificityOf } from './clues.ts';
import { RARE, SLIGHT } from './plain-words.ts';

/** More than any one word gives. */
const BAR = 2;
/** What even an ordinary word adds when no other note has it. */
const OWN_WORD = 0.5;
/** In words. Cues this long say what the note is for, so a word that they leave out is likely incidental. */
const FULL_CUES = 20;
const USUAL = { notes: 30, mass: 5 };
/** One rare word is enough when the text is about little else, as "what did we decide on Redis?" is. */
const SOLE_SUBJECT = 0.75;

/** Unspaced text gives about four terms for each word. */
function wordCount(terms: string): number {
  return terms
    .split(' ')
    .filter(Boolean)
    .reduce((count, term) => count + (isUnspaced(term) ? 0.25 : 1), 0);
}

/** The parts of a name are one word. */
export function wordEvidence(shared: Overlap[]): number {
  const ownership = ({ clue, share }: Overlap) =>
    clue.joined || clue.specificity <= SLIGHT ? 0 : share / Math.sqrt(Math.max(1, clue.notes));
  const words = [...Map.groupBy(shared, ({ clue }) => clue.word).values()];
  return words.reduce((all, parts) => all + OWN_WORD * Math.max(...parts.map(ownership)), specificityOf(shared));
}

/** More notes, a longer note and a longer text all bring more words in common by chance. */
function barFor(entry: Entry, mass: number, notes: number): number {
  const beyond = (size: number, usual: number) => Math.log(Math.max(1, size / usual));
  return BAR + (entry.length * mass) / 500 + beyond(mass, USUAL.mass) / 4 + beyond(notes, USUAL.notes) / 8;
}

/** Zero unless the note is clearly about a text whose words have this `mass`. `notes` is how many there are to choose from. */
export function noteEvidence(entry: Entry, mass: number, shared: Overlap[], notes: number): number {
  const [, cues = ''] = entry.terms.split(CUES_MARK);
  const sharedClues = shared.map(({ clue }) => clue);
  const cued = new Set(overlaps(cues, sharedClues).map(({ clue }) => clue));
  const uncuedShare = 1 - Math.min(1, wordCount(cues) / FULL_CUES) / 2;
  const evidence = wordEvidence(
    shared.map(({ clue, share }) => ({ clue, share: cued.has(clue) ? share : share * uncuedShare })),
  );
  const isSoleSubject = specificityOf(shared) >= Math.max(RARE, SOLE_SUBJECT * mass);
  return isSoleSubject || evidence >= barFor(entry, mass, notes) ? evidence : 0;
}
