// How strongly a text points to a note. The constants were chosen on the tuning half of test/bench/prompts.
import { CUES_MARK } from '../index/entries.ts';
import type { Entry } from '../search/rank.ts';
import { isUnspaced } from '../terms/terms.ts';
import { type Clue, type Overlap, overlaps, type Question, specificityOf } from './clues.ts';
import { EVERYDAY, priorSpecificity, RARE, SLIGHT } from './plain-words.ts';
import { topicMates } from './topics.ts';

/** More than any one word gives. */
const BAR = 2;
/** What even an ordinary word adds when no other note has it. */
const OWN_WORD = 0.5;
const TOPIC_EVIDENCE = 0.45;
const TOPIC_SHARE = 0.6;
const MAX_TOPIC_WORDS = 2;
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

/**
 * What the text's words add by pointing to the note together. One word in common is often chance, so it takes a second
 * word that the note has, or whose topic it is on, to bear it out.
 */
function topicEvidence(terms: string, clues: Clue[], shared: Clue[]): number {
  const own = new Set(terms.split(' '));
  const ambiguous = new Set(shared.map(({ term }) => term).filter((term) => priorSpecificity(term) < RARE));
  const onTopic = clues.flatMap((clue) => {
    clue.topic ??= topicMates(clue.term);
    const mates = clue.topic.filter((term) => own.has(term));
    // In "the background in the CSS", the one shared word does not show that a note on background jobs is about CSS.
    if (mates.every((mate) => !shared.includes(clue) && ambiguous.has(mate))) return [];
    // A single word of the note's could be on the topic by chance too.
    const isCentral = mates.length > 1 && !shared.includes(clue);
    return [{ clue, evidence: Math.max(TOPIC_EVIDENCE, isCentral ? TOPIC_SHARE * clue.specificity : 0) }];
  });
  const telling = shared.filter(({ term }) => priorSpecificity(term) > EVERYDAY);
  const pointing = new Set([...telling, ...onTopic.map(({ clue }) => clue)].map(({ word }) => word));
  if (pointing.size < 2) return 0;
  const best = onTopic.map(({ evidence }) => evidence).sort((left, right) => right - left);
  return best.slice(0, MAX_TOPIC_WORDS).reduce((all, evidence) => all + evidence, 0);
}

/** More notes, a longer note and a longer text all bring more words in common by chance. */
function barFor(entry: Entry, mass: number, notes: number): number {
  const beyond = (size: number, usual: number) => Math.log(Math.max(1, size / usual));
  return BAR + (entry.length * mass) / 500 + beyond(mass, USUAL.mass) / 4 + beyond(notes, USUAL.notes) / 8;
}

/** Zero unless the note is clearly about the question. `notes` is how many there are to choose from. */
export function noteEvidence(entry: Entry, { clues, mass }: Question, shared: Overlap[], notes: number): number {
  const [, cues = ''] = entry.terms.split(CUES_MARK);
  const sharedClues = shared.map(({ clue }) => clue);
  const cued = new Set(overlaps(cues, sharedClues).map(({ clue }) => clue));
  const uncuedShare = 1 - Math.min(1, wordCount(cues) / FULL_CUES) / 2;
  const evidence =
    wordEvidence(shared.map(({ clue, share }) => ({ clue, share: cued.has(clue) ? share : share * uncuedShare }))) +
    uncuedShare * topicEvidence(entry.terms, clues, sharedClues);
  const isSoleSubject = specificityOf(shared) >= Math.max(RARE, SOLE_SUBJECT * mass);
  return isSoleSubject || evidence >= barFor(entry, mass, notes) ? evidence : 0;
}
