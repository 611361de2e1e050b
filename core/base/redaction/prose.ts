// Secrets that a sentence announces. Words are not told from passwords here, so a value must look like one.

import { isMessage, isPlaceholder, looksGenerated, looksLikePassword, looksRandom } from './looks.ts';
import { FOREIGN_PASSWORD, FOREIGN_SECRET } from './names.ts';
import { endOf, lineBefore, matchAt, matches, type Span } from './spans.ts';
import { type Value, valueAt } from './value.ts';

const ANNOUNCING = new RegExp(
  `(?<![\\w./-])(?:(pass(?:word|wd|phrase|code)|pwd?)|secret|token|(?:api)?key|cred(?:ential)?s)(?![\\w(/-]|\\.\\w)|(${FOREIGN_PASSWORD})|${FOREIGN_SECRET}`,
  'gi',
);
/** What lies before the next word that is spelled in ASCII. A sentence's end stops it, unless a colon leads on. */
const GAP =
  /(?:[:：]\*{0,2}[ \t]{0,8}\r?\n\s{0,8}(?:```\w{0,10}\n)?|[:=]|\*\*|[ \t]|[-–—>|]{1,2}(?= )|(?![。！？；“‘「『«])[\u0080-\uffef]){1,40}/y;
const LINKING_WORD = /^(?:is|was|be|to|as|now|ist|lautet|est|es|c'est|it's)$/i;
const LINKING_MARK = /[:：=是为為成用はをが는은를을é–—-]|คือ|это| на /;
const MAX_WORDS = 8;

const NOT_SECRET_KEY = /(?:pub(?:lic)?|cache|primary|foreign|idempotency|partition|object|host|gpg|ssh) $/i;
/** Tickets, commits, places in code, machines and dates are spelled with digits too. */
const REFERENCE =
  /^[(#]|^-|^[A-Z]+-\d+$|^[\da-f]{7,12}$|^[\da-f]{40}$|^[A-Za-z]+\d?(?:[_.-][A-Za-z\d]+)*[_.-][a-z]*\d{1,2}$|[/=]|:\d+|^\d{4}-\d\d|^(?:user|step|line|phase|test|server|node|host|db|[a-z]{1,2})\d+$/;
const STATE = /^(?:wrong|(?:in)?correct|(?:in)?valid|expired|blank|weak|strong|password)$/i;

interface Place {
  /** Straight after the announcing word. */
  isNext: boolean;
  /** After "is", a colon or the like. */
  isLinked: boolean;
}

function isPassword({ text, isQuoted }: Value, { isNext, isLinked }: Place, quote: string): boolean {
  if (!isNext && !isLinked)
    return text.length >= 10 && looksLikePassword(text) && isMixed(text) && !REFERENCE.test(text);
  const isGenerated = /[A-Z]/.test(text) && looksGenerated(text) && !/^[\w./-]+\.[a-z]{2,4}\b/.test(text);
  if (looksLikePassword(text) && (isGenerated || !REFERENCE.test(text))) return true;
  if (/^\d{6,20}$/.test(text)) return !/^[1-9]0+$/.test(text);
  // Backticks usually hold code.
  const isWord = isQuoted && quote !== '`' && /^[\w!@#$%^&*.-]{4,}$/.test(text);
  return isLinked && isWord && !STATE.test(text) && !isPlaceholder(text) && !isMessage(text);
}

const isMixed = (text: string): boolean => /[a-z]/.test(text) && /[A-Z]/.test(text) && /\d/.test(text);

function isKey({ text }: Value, { isNext, isLinked }: Place, word: string): boolean {
  if (/^cred/i.test(word) && (isNext || isLinked) && /^(?:[\w.@-]+[:/])?[^/_.-]+$/.test(text))
    return looksLikePassword(text.replace(/^.*?[:/]/, ''));
  if (!(isNext || isLinked) || !/^[\w+/.%=-]{16,}$/.test(text) || /\.[a-z]{1,4}$/.test(text)) return false;
  // Hexadecimal digits are otherwise a commit, a checksum or an id.
  if (/^(?:[a-z]+_)?[\da-f-]+$/i.test(text)) return isLinked && !/^key$/i.test(word) && /^[\da-f-]{24,}$/i.test(text);
  return looksRandom(text);
}

export function* findAnnounced(text: string): Generator<Span> {
  for (const found of matches(ANNOUNCING, text)) {
    const announcesPassword = Boolean(found[1] ?? found[2]);
    const lead = lineBefore(text, found.index, 20);
    // Most mentions of a key or a token have nothing long enough near them.
    if (!announcesPassword && !/[!-~]{11}/.test(text.slice(endOf(found), endOf(found) + 80))) continue;
    if (!announcesPassword && NOT_SECRET_KEY.test(lead)) continue;
    const word = /(?:api|access|secret|license) $/i.test(lead) ? 'secret' : found[0];
    let [at, previous] = [endOf(found), ''];
    for (let words = 0; words < MAX_WORDS; words++) {
      const gap = matchAt(GAP, text, at)?.[0];
      const value = gap === undefined && (words > 0 || !found[2]) ? undefined : valueAt(text, at + (gap?.length ?? 0));
      if (!value || value.text.includes('[redacted]')) break;
      const isLinked = LINKING_WORD.test(previous) || previous.endsWith(':') || LINKING_MARK.test(gap ?? '');
      const place = { isNext: words === 0, isLinked };
      const quote = text.charAt(value.span[0] - 1);
      // Code is for the assignments to judge.
      if (words === 0 && /^ ?[:=] ?$/.test(gap ?? '')) break;
      if (announcesPassword ? isPassword(value, place, quote) : isKey(value, place, word)) {
        yield value.span;
        break;
      }
      [at, previous] = [value.span[1] + Number(value.isQuoted), value.text];
    }
  }
}
