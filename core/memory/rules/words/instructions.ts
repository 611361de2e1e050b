// Finds the sentences of a typed message that may be lasting instructions.
import { oneLine } from '../../../base/system/text.ts';
import { isAllChatter } from '../../terms/chatter.ts';
import { gistOf } from './gist.ts';
import * as marks from './markers.ts';

/**
 * - `stated`: meant to last, beyond doubt.
 * - `general`: sounds like it, and is worth the user's look.
 * - `firm`: an order, which may be for one task alone.
 * - `plain`: says how to do something, or how something is.
 */
export type Force = 'stated' | 'general' | 'firm' | 'plain';

export interface Instruction {
  /** As it was typed, on one line. */
  quote: string;
  force: Force;
}

const LONGEST_SENTENCE = 300;
/** A longer message specifies a task, whose "always" and "never" are about what is being built. */
const LONGEST_REMARK = 400;
const MAX_PER_MESSAGE = 8;
const SENTENCE_END = /(?<=[.!?])(?<!\b(?:e\.g|i\.e|etc|vs)\.)\s+|(?<=[。！？])|\s*\n\s*/g;
const QUOTATION = /(?<!\w)"[^"]{1,2000}"|“[^”]{1,2000}”/g;

const straight = (text: string) => text.replaceAll('’', "'");

/** Without "we have been over this," before the point. */
function withoutReproach(text: string): string {
  const [, first = '', rest = ''] = /^([^,:]+)[,:] (.+)/.exec(text) ?? [];
  return marks.SAID_BEFORE.test(straight(first)) && gistOf(first).terms.size === 0 ? rest : text;
}

function withoutPoliteness(text: string): string {
  return marks.POLITE.test(text) ? text.replace(marks.POLITE, '').replace(/\?+$/, '') : text;
}

/** As a rule would put it: without "no,", "can you" and the like. */
export function wordingOf(quote: string): string {
  const bare = quote.replace(/^\(([^()]+)\)$/, '$1').replace(marks.LEAD_IN, '');
  const rest = withoutPoliteness(withoutReproach(bare)) || quote;
  return /^[a-z]+(?:'[a-z]+)?[ ,:]/.test(rest) ? rest.charAt(0).toUpperCase() + rest.slice(1) : rest;
}

/** Without its lead-in, and as `request` without its politeness too. */
function coreOf(sentence: string): { bare: string; request: string } {
  // What stands in quotation marks is someone else's wording.
  const own = straight(sentence).replace(/"[^"]*"|“[^”]*”|`[^`]*`/g, 'that');
  const bare = own.replace(marks.LEAD_IN, '');
  return { bare, request: bare.replace(marks.POLITE, '') };
}

/** True of every sentence whose force is `stated`. Most prompts have none, and their hook compiles no further marker. */
function mayBeStated(sentence: string): boolean {
  const { bare, request } = coreOf(sentence);
  return marks.SAID_BEFORE.test(bare) || marks.FOR_GOOD.test(request) || marks.ABSOLUTE.test(request);
}

function forceOf(sentence: string, message: string): Force | undefined {
  const { bare, request } = coreOf(sentence);
  if (marks.FOR_NOW.test(bare) || marks.REMARK.test(bare) || marks.REPORTED.test(bare)) return undefined;
  const isAsked = marks.QUESTION.test(bare);
  if (marks.SAID_BEFORE.test(bare)) return 'stated';
  if (isAsked && (request === bare || marks.INQUIRY.test(request))) return undefined;
  if (marks.FOR_GOOD.test(request)) return 'stated';
  const force = forceOfOrder(request, sentence, message);
  // "Can you always…?" is an order, while "can we always…?" floats an idea.
  const isFloated = isAsked && /^\w+ we\b/i.test(bare);
  if (force === 'stated' && !isFloated) return force;
  return force && (isAsked || marks.POINTS_BACK.test(request)) ? 'plain' : force;
}

function forceOfOrder(request: string, sentence: string, message: string): Force | undefined {
  const isRemark = message.length <= LONGEST_REMARK;
  if (marks.ABSOLUTE.test(request)) return isRemark && !marks.OF_THE_PRODUCT.test(request) ? 'stated' : 'general';
  if (marks.GENERAL.test(request)) return isRemark ? 'general' : 'plain';
  if (marks.STEERING.test(request)) return undefined;
  const isFirm = marks.FIRM.test(request);
  if (!isFirm && !marks.DIRECTIVE.test(request) && !marks.DESCRIPTIVE.test(request)) return undefined;
  if (!isRemark) return 'plain';
  if (objects(message)) return 'general';
  // The items of a list describe a task.
  return isFirm && !/^[-*•] /.test(sentence) ? 'firm' : 'plain';
}

/** A quotation stays whole, so that its later sentences are not taken for the user's own. */
function sentencesOf(message: string): string[] {
  const masked = message.replace(QUOTATION, (quotation) => '"'.repeat(quotation.length));
  const starts = [0, ...Array.from(masked.matchAll(SENTENCE_END), (end) => end.index + end[0].length)];
  return starts.map((start, at) => oneLine(message.slice(start, starts[at + 1]))).filter(Boolean);
}

export function instructionsIn(message: string): Instruction[] {
  const sentences = sentencesOf(message);
  return sentences
    .flatMap((sentence, at) => {
      const force = forceOf(sentence, message);
      if (!force || /[:：]$/.test(sentence)) return [];
      // "Never do that again" takes its meaning from the sentence before, and "from now on" from the next.
      const isBare = force === 'stated' && gistOf(sentence).terms.size === 0;
      const quote = isBare ? sentences.slice(Math.max(0, at - 1), Math.max(2, at + 1)).join(' ') : sentence;
      const saysEnough = gistOf(quote).terms.size >= (force === 'plain' ? 2 : 1);
      return saysEnough && quote.length <= LONGEST_SENTENCE ? [{ quote, force }] : [];
    })
    .slice(0, MAX_PER_MESSAGE);
}

export function isQuestion(quote: string): boolean {
  return marks.QUESTION.test(quote.replace(marks.LEAD_IN, ''));
}

/** A question or a description can bear out an instruction, but is none. */
export function instructs({ quote, force }: { quote: string; force: string }): boolean {
  if (force !== 'plain') return true;
  const bare = straight(quote).replace(marks.LEAD_IN, '');
  if (marks.QUESTION.test(bare) || marks.POINTS_BACK.test(bare)) return false;
  return [marks.DIRECTIVE, marks.FIRM, marks.GENERAL].some((mark) => mark.test(bare));
}

/** Whether a message objects to what the agent just did. */
export function objects(message: string): boolean {
  const text = straight(message.trim().slice(0, LONGEST_REMARK));
  return marks.OBJECTION.test(text) || marks.SAID_BEFORE.test(text);
}

/** Whether a prompt looks like a correction. */
export function mayTeach(prompt: string): boolean {
  if (prompt.length > 4 * LONGEST_REMARK || /^\s*[</]/.test(prompt)) return false;
  if (objects(prompt)) return !marks.FOR_NOW.test(prompt);
  if (isAllChatter(prompt)) return false;
  const opening = straight(prompt).replace(marks.LEAD_IN, '');
  const forbids = opening.search(marks.NEGATION) === 0;
  if (!forbids && !sentencesOf(prompt).some(mayBeStated)) return false;
  return instructionsIn(prompt).some(({ force }) => force === 'stated' || (forbids && force !== 'plain'));
}
