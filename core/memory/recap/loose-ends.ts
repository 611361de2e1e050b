import type { SessionChecks } from '../../agents/outcomes/session.ts';
import { isByUser, isRequest, type TurnOutline } from '../../agents/turns/outline.ts';
import { requestTitle } from '../../agents/turns/requests.ts';
import type { Store } from '../../base/store/store.ts';
import { clip, hasLetter, oneLine } from '../../base/system/text.ts';
import type { LooseEnd } from '../../contract/recap.ts';
import { hasProduct, type Stretch } from './stretches.ts';

const LENGTH = 200;
const MOST_LEFT = 3;
/** An answer to "ok" that is longer than this has news of its own. */
const ACKNOWLEDGEMENT = 400;

const LEFT =
  /\b(?:still (?:to do|to be|needs? to|needed|fail(?:s|ing)?|missing|open|pending|broken|ha(?:s|ve) to)|not yet|left to do|remains? (?:to be|open)|(?:have|has)(?:n't| not) (?:yet |been )?(?:tested|run|done|implemented|added|written)|yet to be|you(?:'ll| will) need to)\b|^(?:todo|remaining|next(?: steps?| up)?|follow-ups?): +\S|还需要|尚未|还没有?|仍然?失败|下一步/i;
const NOTHING_LEFT = /\b(?:no|nothing|none|if|when|whether|was|were)\b|没有剩/i;
const LIST_HEADING =
  /^(?:what's |still )?(?:remaining(?: work| tasks| issues| items)?|left(?: to do)?|to ?do|next (?:steps?|up)|follow-ups?|open (?:items|questions|issues)|not done|待办|下一步)[:：]?$/i;
const LIST_ITEM = /^\s*(?:[-*•]|\d+[.)]) +(?:\[ \] )?/;
const OFFERS_MORE = /anything else|what(?:'s| is)? next|what would you like|how can i help/i;

/** Without code, tables and Markdown's marks. */
export function proseLines(markdown: string): string[] {
  return markdown
    .replace(/```.*?(?:```|$)/gs, '')
    .split('\n')
    .filter((line) => hasLetter(line) && !/^\s*\|/.test(line))
    .map((line) => line.replace(/^\s*#+ +|\*\*/g, '').trim());
}

const sentencesOf = (line: string) => line.replace(LIST_ITEM, '').split(/(?<=[.!?]) +(?=\p{Lu})|(?<=[。！？])/u);

/** What an answer lists as remaining, and its sentences that say so. */
export function leftIn(answer: string): string[] {
  const left: string[] = [];
  let isListing = false;
  for (const line of proseLines(answer)) {
    if (isListing && LIST_ITEM.test(line)) {
      left.push(line.replace(LIST_ITEM, ''));
      continue;
    }
    isListing = LIST_HEADING.test(line);
    const telling = sentencesOf(line).filter((text) => LEFT.test(text) && !NOTHING_LEFT.test(text));
    if (!isListing) left.push(...telling.filter((text) => !/[?？:：]$/.test(text)));
  }
  return left.slice(0, MOST_LEFT);
}

function closingQuestion(answer: string): string | undefined {
  const question = sentencesOf(proseLines(answer).at(-1) ?? '').find((text) => /[?？]$/.test(text));
  return question && !OFFERS_MORE.test(question) ? question : undefined;
}

/** Without the pipe that only trims its output. */
export const bareCommand = (command: string): string => command.replace(/ 2>&1| \| (?:tail|head|grep)\b[^&;\n]*$/g, '');

export function answerOf(store: Store, { id }: TurnOutline): string {
  return store.get<{ answer: string }>('SELECT answer FROM turns WHERE id = ?', id)?.answer ?? '';
}

/** The user's last turn that did or said something, which a closing "commit" or "thanks" is not. */
export function standingTurn(store: Store, turns: TurnOutline[]): TurnOutline | undefined {
  const isSubstantial = (turn: TurnOutline) =>
    isRequest(turn) || turn.files.length > 0 || (!hasProduct(turn) && answerOf(store, turn).length > ACKNOWLEDGEMENT);
  return turns.filter(isByUser).findLast(isSubstantial) ?? turns.filter(isByUser).findLast(hasProduct);
}

export function looseEndsOf(store: Store, { turns, isLast }: Stretch, { failing }: SessionChecks): LooseEnd[] {
  const ends: LooseEnd[] = [];
  const add = (kind: LooseEnd['kind'], turnId: string, text: string | undefined) =>
    text && ends.push({ kind, text: clip(oneLine(text), LENGTH), turnId });
  const check = failing.findLast(({ turnId }) => turns.some(({ id }) => id === turnId));
  if (check) add('failing', check.turnId, bareCommand(check.command));
  const standing = standingTurn(store, turns);
  if (!standing) return ends;
  const later = turns.slice(turns.indexOf(standing) + 1).filter(({ isDelegated }) => !isDelegated);
  const last = later.at(-1) ?? standing;
  const wasCutShort = last.outcome === 'aborted' || last.outcome === 'failure';
  if (isLast && last === standing && wasCutShort && isRequest(last))
    add('interrupted', last.id, requestTitle(last.opening));
  // A turn that a job's end began may have done what was left.
  if (standing.outcome === 'success' && !later.some(({ files }) => files.length > 0)) {
    for (const text of leftIn(answerOf(store, standing))) add('left', standing.id, text);
  }
  if (isLast && isByUser(last) && last.outcome === 'success')
    add('question', last.id, closingQuestion(answerOf(store, last)));
  return ends;
}
