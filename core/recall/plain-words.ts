import { termsOf } from '../search/terms.ts';

// A store of twenty notes cannot tell which words are common, so these lists say it.

/** Talk that names no subject at all. */
const CHATTER = `
actually ahead alright already always another anything anyway anywhere around ask away awesome back bad best better bit
cheers come continue cool course either else enough even ever every everything everywhere exactly far fine first get give
go good got great guess happen hello help hey hi hmm however idea instead keep kind know last later less let lgtm like
little look lot make many maybe mean mind need never next nice nope nothing now off often oh ok okay one ones out per
perfect please point pretty probably proceed put quite rather ready really right say see seem several since somehow
someone something sometimes soon sorry sound still stuff sure take tell thank thanks thing think though three today try
two up down use used using usually via want way well whatever whether whole without wrong yeah yep yes yet`;

/** What any request about any code says. */
const GENERIC = `
able access account action add allow answer app application apply approach argument base behavior break bug build call
case change check class clean clear client code command comment commit common complete component config content
convert copy correct count create current data day debug default define delete detail different directory display edit
empty end ensure entry error example exist expect explain fail failure feature field file fill find finish fix folder follow
full function generate handle helper high hold implement import improve include input inside instance issue item key
large leave level line list load local logic long low main message method minute miss mode module move name new
note number object old open option order output page part pass path people place plan possible print problem process
project proper question quick read real reason record refactor remove rename replace repo report request response
rest result return review rule run save screen script second section send server service set setting short show side
simple single small source start state status step stop string summarize support system task team test text time tool
top turn type unit update user util value variable version view wait week word work write year`;

const CHATTER_CJK = '的了是我你他们在有这那个就不也都要好吗呢吧啊请把和与给一下上继续谢可以什么怎样帮看做用为';

const GENERIC_WEIGHT = 0.3;

let weights: Map<string, number> | undefined;

/** How much a term says about a subject, before looking at the store: from 0 for chatter to 1. */
export function priorSpecificity(term: string): number {
  weights ??= new Map([
    ...termsOf(GENERIC).map((generic) => [generic, GENERIC_WEIGHT] as const),
    ...termsOf(CHATTER).map((chatter) => [chatter, 0] as const),
  ]);
  if (term.charCodeAt(0) >= 0xe00) {
    // A word of two characters also brings each character and two stray pairs.
    const characters = [...term];
    if (characters.some((character) => CHATTER_CJK.includes(character))) return 0;
    return characters.length > 1 ? 0.8 : 0;
  }
  return weights.get(term) ?? (/^(?:\d{1,2}|.)$/.test(term) ? 0.1 : 1);
}
