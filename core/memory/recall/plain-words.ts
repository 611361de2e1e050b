import { isChatter } from '../terms/chatter.ts';
import { COMMON_TERMS } from '../terms/common-terms.ts';
import { termList, wordList } from '../terms/word-lists.ts';

// A store of twenty notes cannot tell which words are common, so these lists say it.

/** What requests say far more often than documentation does. */
const REQUESTS = `broken bug clean code commit debug explain fail refactor rename review screen simplify
summarize task team today tomorrow typo week wonder yesterday`;

/** Most requests open with one of these, whatever they are about. */
const OPENINGS = 'add change create fix implement new set show update work write';

/** Common in conversation and rare in documentation. */
const CONVERSATION = `afternoon ago anybody complain everybody everyone guy middle morning nobody people person somebody
suddenly tonight totally`;

const CHATTER_CJK = '的了是我你他们在有这那个就不也都要好吗呢吧啊请把和与给一下上继续谢可以什么怎样帮看做用为';

export const SLIGHT = 0.1;
export const EVERYDAY = 0.3;
const BY_TIER = [EVERYDAY, 0.5, 0.75];
export const RARE = 1.25;

const WEIGHTS = [
  { has: wordList(OPENINGS), weight: SLIGHT },
  { has: wordList(`${REQUESTS} ${CONVERSATION}`), weight: EVERYDAY },
  ...COMMON_TERMS.map((terms, tier) => ({ has: termList(terms), weight: BY_TIER[tier] ?? 0 })),
];

/** How much a term says about a subject, before looking at the store: from 0 for chatter to `RARE`. */
export function priorSpecificity(term: string): number {
  if (term.charCodeAt(0) >= 0xe00) {
    // A word of two characters also brings each character and two stray pairs.
    const characters = [...term];
    return characters.length > 1 && !characters.some((character) => CHATTER_CJK.includes(character)) ? 0.8 : 0;
  }
  if (isChatter(term)) return 0;
  if (/^(?:\d{1,2}|.)$/.test(term)) return SLIGHT;
  return WEIGHTS.find(({ has }) => has(term))?.weight ?? (term.length > 2 ? RARE : 0.5);
}
