import { termsOf } from '../search/terms.ts';
import { COMMON_TERMS } from './common-terms.ts';

// A store of twenty notes cannot tell which words are common, so these lists say it.

/** Talk that names no subject at all. */
const CHATTER = `
actually ahead alright already always another anything anyway anywhere around ask away awesome back bad best better bit
cheers come continue cool course either else enough even ever every everything everywhere exactly far fine first get give
go good got great guess happen hello help hey hi hmm however idea instead keep kind know last later less let lgtm like
little look lot make many maybe mean mind need never next nice nope nothing now off often oh ok okay one ones out per
perfect please point pretty probably proceed put quite rather ready really right say see seem several since somehow
someone something sometimes soon sorry sound still stuff sure take tell thank thanks thing think though three today try
two up down use used using usually via want way well whatever whether whole without wrong yeah yep yes yet
decide decision discuss earlier previously recall remember remind`;

/** What requests say far more often than documentation does. */
const REQUESTS = `broken bug clean code commit debug explain fail fix implement refactor rename review screen simplify
summarize task team today tomorrow typo week wonder yesterday`;

const CHATTER_CJK = '的了是我你他们在有这那个就不也都要好吗呢吧啊请把和与给一下上继续谢可以什么怎样帮看做用为';

export const EVERYDAY = 0.3;
const BY_TIER = [EVERYDAY, 0.5, 0.75];
export const RARE = 1.25;

let weights: Map<string, number> | undefined;

/** How much a term says about a subject, before looking at the store: from 0 for chatter to `RARE`. */
export function priorSpecificity(term: string): number {
  if (term.charCodeAt(0) >= 0xe00) {
    // A word of two characters also brings each character and two stray pairs.
    const characters = [...term];
    return characters.length > 1 && !characters.some((character) => CHATTER_CJK.includes(character)) ? 0.8 : 0;
  }
  weights ??= new Map([
    ...COMMON_TERMS.flatMap((terms, tier) => terms.split(/\s+/).map((common) => [common, BY_TIER[tier] ?? 0] as const)),
    ...termsOf(REQUESTS).map((request) => [request, EVERYDAY] as const),
    ...termsOf(CHATTER).map((chatter) => [chatter, 0] as const),
  ]);
  if (/^(?:\d{1,2}|.)$/.test(term)) return 0.1;
  return weights.get(term) ?? (term.length > 2 ? RARE : 0.5);
}
