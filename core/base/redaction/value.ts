// Where a value ends. A password may hold any symbol, so a mark ends it only where the text before it says so.

import { looksGenerated } from './looks.ts';
import { lineBefore, matchAt, type Span } from './spans.ts';

export interface Value {
  /** Without its quotes. */
  text: string;
  span: Span;
  isQuoted: boolean;
}

const QUOTED =
  /(?:[bruLN@]?(?:(\\{1,3}")(.{0,500}?)\1|("""|''')([^\n]{1,500}?)\3|(")([\w+/.-]{500,}=*|(?:[^"\\\n]|\\.){0,500})"|(')((?:[^'\n]|''|'\\''){0,500})')|(`)([^`\n]{1,500})`|([“‘「『«])([^\n”’」』»]{1,200})[”’」』»])(?![\w@#$%^~=-])/y;
/** Unspaced scripts go on straight after a value. */
const BARE = /[\w+/.-]{200,}=*|[!-~\u00a1-\u0dff\u0e80-\u1fff]{1,200}/y;
const CLOSING_TAG = /<\/[\w:.-]+>|\]\]>|\)\]\(|<br ?\/?>/;
const NEXT_FIELD =
  /[;&,](?:[A-Z]?[a-z]{3,}|[A-Z]{4,}|[Uu]id|UID)(?:[A-Z][a-z]+|_[A-Za-z]+){0,4}=|;(?:User|Initial|Data)$|&&(?:[a-z]{3,}|cd)?$/;
const PARTNERS: Record<string, string> = { ')': '(', ']': '[', '}': '{' };

const count = (text: string, mark: string): number => text.split(mark).length - 1;

function cutAt(text: string, end: RegExp): string {
  const at = text.search(end);
  return at < 0 ? text : text.slice(0, at);
}

/** Without the quote or the escaped line break that ends a string which the value lies in. */
function insideString(run: string, before: string): string {
  let rest = run;
  for (const quote of ['"', "'", '`']) {
    if (count(before, quote) % 2 === 0) continue;
    rest = cutAt(rest, new RegExp(`\\\\*${quote}(?:[,;:.)\\]}>*]|$)|\\\\[nr]`));
  }
  return before.includes('\\n') ? cutAt(rest, /\\[nr]/) : rest;
}

/** Without the marks that belong to the sentence or the code around it. */
function withoutClosers(run: string, before: string): string {
  let rest = run;
  for (let step = 0; step < 8; step++) {
    const last = rest.at(-1) ?? '';
    const opener = PARTNERS[last];
    const closes = opener
      ? count(before + rest, opener) >= count(before + rest, last) && count(rest, last) > count(rest, opener)
      : /[.,;]/.test(last);
    if (!closes || rest.endsWith('..')) break;
    rest = rest.slice(0, -1);
  }
  return rest;
}

function bareValue(text: string, at: number, before: string): string {
  const run = cutAt(matchAt(BARE, text, at)?.[0] ?? '', CLOSING_TAG);
  const isInQuery = /[?&][\w.[\]-]+=$/.test(before);
  const field = cutAt(insideString(run, before), isInQuery ? /&(?:amp;)?[\w.[\]-]+=|&$/ : NEXT_FIELD);
  return withoutClosers(field, before);
}

/** In a config file, a value that is one word runs to the end of its line, whatever it holds. */
function restOfLine(text: string, at: number, before: string): string | undefined {
  if (!/^\s*(?:- |export )?[\w.]+(?:-\w+)*(?:: +| ?= ?)$/.test(before)) return undefined;
  const run = matchAt(BARE, text, at)?.[0] ?? '';
  if (!/^(?:\r?\n|$)/.test(text.slice(at + run.length, at + run.length + 2))) return undefined;
  // Code, too, gives each field a line.
  const isCode = /[,;]$/.test(run) && !looksGenerated(run);
  return isCode || /^\w?(["'`]).*\1[,;)]*$/.test(run) ? undefined : cutAt(run, /;(?:[A-Z][a-z]{3,})+=/);
}

/** The quoted or bare value that begins at `at`. */
export function valueAt(text: string, at: number): Value | undefined {
  const before = lineBefore(text, at);
  const first = text.charAt(at);
  // The end of a string, as in `input("Password: ").strip("x")`.
  if (/["'`]/.test(first) && count(before, first) % 2 === 1 && !/[\w$]/.test(text.charAt(at + 1))) return undefined;
  const line = restOfLine(text, at, before);
  const quoted = line ? null : matchAt(QUOTED, text, at);
  if (quoted) {
    const [quote = '', inner = ''] = quoted.slice(1).filter((group) => group !== undefined);
    const start = at + quoted[0].length - quote.length - inner.length;
    return inner ? { text: inner, span: [start, start + inner.length], isQuoted: true } : undefined;
  }
  const bare = line ?? bareValue(text, at, before);
  return bare ? { text: bare, span: [at, at + bare.length], isQuoted: false } : undefined;
}
