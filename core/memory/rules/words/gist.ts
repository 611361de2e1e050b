// Compares instructions by their words.
import { isChatter } from '../../terms/chatter.ts';
import { isUnspaced, wordPattern, wordTerms } from '../../terms/terms.ts';
import { wordList } from '../../terms/word-lists.ts';
import { CLOSING_NEGATION, FOR_GOOD, GENERAL, NEGATION, SAID_BEFORE } from './markers.ts';

/** What an instruction is about, and which part of that it refuses. */
export interface Gist {
  terms: Set<string>;
  refused: Set<string>;
  wanted: Set<string>;
  /** All of its words, in order. */
  words: string[];
}

/** Words of any request, which say nothing of what an instruction is about. */
const EMPTY_WORDS = `add change check dont edit ensure file fix forget forgot future implement make modify prefer run said start stop
told touch update work write yourself first again avoid
der die das den dem ein eine und ist bitte mit fur zu nicht immer le la les un une des du de et est ne pas toujours
el los las en y que por para con siempre os um uma com sempre`;
const EMPTY_CHARACTERS = /[的了是我你他们在有这那个就不也都要好吗呢吧啊请把和与给用别はをがのにでてくださいしますな]/;
const CLAUSE_END =
  /[,;:.!?](?:\s|$)|[，；：。！、—–()]| - | (?:but|because|since|unless|so|and (?=use|always|just)) ?/i;
const CONDITION = /\b(?:without|before|until)\b/i;
const MARKERS = [FOR_GOOD, SAID_BEFORE].map(({ source }) => new RegExp(source, 'gi'));

const isEmpty = wordList(EMPTY_WORDS);

function isTelling(term: string): boolean {
  if (isUnspaced(term)) return term.length > 1 && !EMPTY_CHARACTERS.test(term) && !GENERAL.test(term);
  return term.length > 1 && !isChatter(term) && !isEmpty(term);
}

/** One term for a name, however many parts it has, so that a shared name does not count as several shared words. */
function tellingTerms(text: string): string[] {
  const words = text.match(wordPattern(text)) ?? [];
  return words.flatMap((word) => (isUnspaced(word) ? wordTerms(word) : wordTerms(word).slice(-1))).filter(isTelling);
}

/** Where the unwanted part of a clause begins, or -1. "Never push without tests" asks for tests, and allows pushing. */
function refusalIn(clause: string): number {
  const at = CLOSING_NEGATION.test(clause) ? 0 : clause.search(NEGATION);
  return at >= 0 && CONDITION.test(clause.slice(at + 1)) ? -1 : at;
}

export function gistOf(text: string): Gist {
  const [refused, wanted] = [new Set<string>(), new Set<string>()];
  const bare = MARKERS.reduce(
    (rest, marker) => rest.replace(marker, (found) => (/^\w/.test(found) ? '' : found)),
    text.replaceAll('’', "'"),
  );
  for (const clause of bare
    .replace(/\b(?:don'?t|do not|never) forget\b|记住|以后|今后|从现在(?:开始|起)/gi, ' ')
    .split(CLAUSE_END)) {
    const at = refusalIn(clause);
    for (const term of tellingTerms(at < 0 ? clause : clause.slice(0, at))) wanted.add(term);
    for (const term of at < 0 ? [] : tellingTerms(clause.slice(at))) refused.add(term);
  }
  return {
    terms: wanted.union(refused),
    refused: refused.difference(wanted),
    wanted,
    words: text.toLowerCase().match(/[\w.-]*\w|[\u00c0-\uffff]/g) ?? [],
  };
}

/** The share of `part` that `whole` has. */
export function shareIn(part: ReadonlySet<string>, whole: ReadonlySet<string>): number {
  return part.size === 0 ? 0 : part.intersection(whole).size / part.size;
}

/** Whether one refuses just what the other asks for. */
function refuses(one: Gist, other: Gist): boolean {
  const isAskedFor = shareIn(one.refused, other.wanted) >= 0.75;
  // "Never push to main" leaves "push to develop" alone, and "use uv, not pip" says nothing of "pip is on the image".
  return isAskedFor && (shareIn(other.wanted, one.terms) >= 0.75 || shareIn(one.wanted, other.terms) >= 0.6);
}

export function contradicts(left: Gist, right: Gist): boolean {
  return refuses(left, right) || refuses(right, left);
}

/** "Lint before a commit" and "test before a commit" have much in common, and are two instructions. */
function differInOneWord(left: Gist, right: Gist): boolean {
  const differing = left.words.filter((word, at) => word !== right.words[at]);
  const eachHasItsOwn = !left.terms.isSubsetOf(right.terms) && !right.terms.isSubsetOf(left.terms);
  return eachHasItsOwn && left.words.length === right.words.length && differing.length === 1;
}

/** "Never commit to main" and "branch from main before you commit" agree, but one does not stand for the other. */
function onlyOneRefuses(left: Gist, right: Gist): boolean {
  return shareIn(left.refused, right.wanted) === 1 || shareIn(right.refused, left.wanted) === 1;
}

/** Whether two sentences give different instructions, however much alike they are. */
export function standApart(left: Gist, right: Gist): boolean {
  return contradicts(left, right) || onlyOneRefuses(left, right) || differInOneWord(left, right);
}

/** From 0 to 1: how surely two sentences give the same instruction. Zero unless they probably do. */
export function sameness(left: Gist, right: Gist): number {
  const shared = left.terms.intersection(right.terms).size;
  const [fewer, more] = [Math.min(left.terms.size, right.terms.size), Math.max(left.terms.size, right.terms.size)];
  if (shared < Math.min(2, more) || shared < 0.6 * fewer || shared < 0.4 * more || shared === 0) return 0;
  return standApart(left, right) ? 0 : shared / Math.sqrt(fewer * more);
}
