import { termsOf } from './terms.ts';
import { wordList } from './word-lists.ts';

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

const LONGEST_CHATTER = 100;

export const isChatter = wordList(CHATTER);

/** Such as "ok, go on". Many prompts are, and a hook is spared the patterns that it would try on them. */
export function isAllChatter(text: string): boolean {
  return text.length <= LONGEST_CHATTER && termsOf(text).every(isChatter);
}
