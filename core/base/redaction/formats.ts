// Formats in which a secret is known by its place, and not by a name beside it.

import { isPlaceholder, looksGenerated, looksLikePassword } from './looks.ts';
import { anyOf, endOf, matchAt, matches, type Span } from './spans.ts';
import { valueAt } from './value.ts';

/** Each ends where a password begins. */
const BEFORE_PASSWORD = new RegExp(
  anyOf([
    // SQL
    /\b(?<identified>identified)(?: with \S{1,40} as|(?: with \S{1,40})? by)(?: password)? (?=["']|[^\s;]{1,100}(?:;| default| account))/,
    /\b(?:(?:create|alter) (?:user|role|login)\b[^;]{0,200}?|with|login|encrypted)\spassword ?=? ?E?(?=\\?["'])/,
    /\bset password\b[^;=\n]{0,100}= ?(?:password\()?(?=["'])|\b(?:crypt|password_hash)\((?=["'])/,
    // .netrc
    /\b(?:machine \S{1,200}|default)\s{1,20}login \S{1,100}\s{1,20}password[ \t]{1,20}/,
    // .pgpass
    /(?<![\w.:*-])[\w.*-]{1,100}:(?:\*|[12]?[56]4\d\d):(?:\*|[a-z_][\w-]{0,63}):(?:\*|[a-z_][\w.@-]{0,63}):(?!\*)/,
  ]),
  'gi',
);
/** A user and a password as a call's last arguments. */
const LOGIN_CALL =
  /(?:auth ?= ?|auth|credentials?|log_?in|sign_?in\w{0,30}|authenticate|connect(?:ion)?|new (?:PDO|mysqli))\((?:(?:"[^"\n]{0,200}"|'[^'\n]{0,200}'|[\w$.]{1,40}), ?){1,2}(?=["'])/gi;

/** The account or the statement that SQL has before IDENTIFIED BY. */
const SQL_ACCOUNT =
  /(?:\b(?:(?:create|alter|replace) (?:user|role|database link)|(?:grant\s[^;]*\s|connect )to)\s[^;]*|\S@\S+\s+)$/i;
const PASSIVE = /\b(?:is|are|was|were|be|been|being)\s+(?:[a-z]+\s+)?$/i;

/** In a sentence, things are "identified by" ordinary words. */
function isProse(text: string, found: RegExpExecArray, value: string): boolean {
  const word = found.groups?.identified;
  if (!word || word === 'IDENTIFIED') return false;
  const before = text.slice(Math.max(0, found.index - 200), found.index);
  if (PASSIVE.test(before)) return !looksGenerated(value);
  return !looksLikePassword(value) && !SQL_ACCOUNT.test(before);
}

export function* findByPlace(text: string): Generator<Span> {
  for (const found of matches(BEFORE_PASSWORD, text)) {
    const value = valueAt(text, endOf(found));
    if (value && !isPlaceholder(value.text) && !isProse(text, found, value.text)) yield value.span;
  }
}

export function* findInLoginCalls(text: string): Generator<Span> {
  for (const found of matches(LOGIN_CALL, text)) {
    const value = valueAt(text, endOf(found));
    if (value && looksLikePassword(value.text)) yield value.span;
  }
}

const DATA = /^([ \t]{0,20})(?:data|stringData):[ \t]*\r?\n/gm;
const ENTRY = /([ \t]{1,40})[\w.-]{1,253}: +/y;

export function* findInKubernetesSecret(text: string): Generator<Span> {
  for (const data of matches(DATA, text)) {
    const before = text
      .slice(Math.max(0, data.index - 2000), data.index)
      .split('\n---')
      .at(-1);
    const after = text.slice(data.index, data.index + 20_000).split('\n---', 1)[0];
    if (!/kind: Secret\b/.test(`${before}${after}`)) continue;
    for (let at = endOf(data); at > 0; at = text.indexOf('\n', at) + 1) {
      const entry = matchAt(ENTRY, text, at);
      if (!entry || (entry[1] ?? '').length <= (data[1] ?? '').length) break;
      const value = valueAt(text, endOf(entry));
      if (value && value.text.length > 2 && !isPlaceholder(value.text)) yield value.span;
    }
  }
}
