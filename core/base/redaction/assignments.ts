// A telling name, a separator and a value: config files, source code, headers, query strings and flags.

import {
  isExpression,
  isMessage,
  isPath,
  isPlaceholder,
  looksGenerated,
  looksLikePassword,
  looksRandom,
} from './looks.ts';
import { FOREIGN_PASSWORD, FOREIGN_SECRET, type Kind, kindOf } from './names.ts';
import { anyOf, endOf, lineBefore, matchAt, matches, type Span } from './spans.ts';
import { type Value, valueAt } from './value.ts';

/** A telling word and the rest of its name. */
const NAME_END = new RegExp(
  `(?:pass|pw|psw|psk|secret|token|key|auth|sig|salt|cred|cookie|_pat)[\\w-]{0,60}|${FOREIGN_PASSWORD}|${FOREIGN_SECRET}`,
  'gi',
);
const NAME_START = /(?<![\w-])[\w-]*$/;

/** What closes a key, and Markdown's marks. */
const CLOSE = /(?:\\{0,3}["'`])?(?:\]|\*\*)?/.source;
const QUOTE_NEXT = /(?=[bruLN@]?\\{0,3}["'])/.source;
const SEPARATOR = new RegExp(
  [
    // A name in one field and its value in the next, in YAML, JSON, XML, HCL and clouds' command lines.
    `(?<pair>${CLOSE}${anyOf([
      /[,;]?\s{0,40}(?:\\?["'])?(?:parameter)?value(?:\\?["'])?[ \t]{0,8}[:=][ \t]{0,8}/,
      / (?:--\S{1,30} [^\s-]\S{0,80} ){0,3}(?:--(?:value|body|secret-string)[ =]|-b )/,
      /<\/key>\s{0,40}<string>/,
      / \{[^{}]{0,300}?\bdefault {1,20}= /,
      /:[ \t]{1,8}[|>][+-]?\r?\n[ \t]{1,40}/,
      />(?:\s{0,40}<value>|<!\[CDATA\[)?(?=[^<\n]{1,500}(?:<\/|\]\]>))/,
    ])})`,
    // What a variable falls back on.
    `(?<fallback>:-|${CLOSE}(?:\\)? (?:\\|\\||\\?\\?)|\\) or) ${QUOTE_NEXT})`,
    `(?<assignment>${CLOSE}[ \\t]{0,40}(?::? ?[&\\w]{1,20} = ${QUOTE_NEXT}|:=|\\?=|=>|<- |[:=：＝](?![=:])|=(?=[=:]\\S{8}))(?:\\*\\*(?= ))?[ \\t]{0,40})`,
    `(?<call>\\(${QUOTE_NEXT})`,
    `(?<argument>\\\\?["']\\)?(?:, ?|\\.(?:fill|type|send_?keys)\\()${QUOTE_NEXT})`,
    `(?<space>${CLOSE}[ \\t]{1,40}(?:\\|[ \\t]{1,40})?)`,
  ].join('|'),
  'iy',
);

type Syntax = 'pair' | 'fallback' | 'assignment' | 'call' | 'argument' | 'space';

interface Assignment {
  name: string;
  kind: Kind;
  syntax: Syntax;
  separator: string;
  value: Value;
  /** The rest of the line on either side, or the near part of it. */
  before: string;
  after: string;
}

const AFTER_FLAG =
  /^(?:flags?|options?|arguments?|parameters?|stdin|and|or|to|is|in|for|with|instead)\W*$|^(?:--?[a-z-]+(?:=|$)|id=|[|>&\\])/;
const TYPE = /^(?:[A-Z][a-z]{2,}){2,}$|^(?:[A-Z]\w*(?:Field|Str|String|Type|Array)|Buffer|Option|VARCHAR.*)$/;
const READS_SETTING =
  /^(?:process\.env|(?:os|self|this|settings|config|env|var|secrets|vars)\.|[\w.]+[([](?:$|["')$]))/;
const SETS_VARIABLE =
  /(?:^|[\s;&])(?:ENV|ARG|setx|setenv|SetEnv|set -[a-zA-Z]+|#define|config(?:ure)? set|config --\w+) +\S*$/;
const DIRECTIVE = /^(?:requirepass|masterauth|rootpw|bindpw|auth_pass)$/;

/** Only these make a secret of hexadecimal digits or a UUID, which are otherwise a commit, a checksum or an id. */
function isGeneratedKey({ name, value, before }: Assignment): boolean {
  const { text } = value;
  if (!/^[\w+/.%=:-]{16,}$/.test(text) || /\.[a-z]{1,4}$/.test(text)) return false;
  const isId = /^(?:[a-z]+[_:-])*[\da-f-]+$/i.test(text);
  if (!isId) return text.length >= 20 && looksRandom(text);
  return /\d/.test(text) && /[a-f]/i.test(text) && (/_KEY|TOKEN|SECRET|-[Kk]ey$/.test(name) || /[?&]$/.test(before));
}

/** Where the syntax says that a literal follows. */
function isLiteralSecret({ kind, name, value: { text } }: Assignment): boolean {
  if (isMessage(text) || /^\d{1,3}$/.test(text)) return false;
  // The name of the variable or field that holds it.
  if (/^password[A-Z][a-z]+$|^[a-z]+Password$/.test(text) && !/^(?:my|test|admin|root)/.test(text)) return false;
  if (/^[A-Z]+(?:_[A-Z]+)+$/.test(text) ? kindOf(text) : kind !== 'password' && sameWords(name, text)) return false;
  if (kind !== 'token') return text.length >= 4;
  const isSetting = /^[A-Z\d_]+$/.test(name) && /^(?:[a-z]{12,}|\d{12,})$/.test(text);
  return looksLikePassword(text, 8) || isSetting || (text.length >= 16 && looksRandom(text));
}

function sameWords(name: string, text: string): boolean {
  const letters = (words: string) => words.replace(/[\W_]/g, '').toLowerCase();
  return /^[A-Za-z_.-]+$/.test(text) && letters(text).endsWith(letters(name));
}

/** Whether code could end a line so. */
const isWhole = (code: string): boolean =>
  /^[^()]*$|^[^(]*\(.*\)[!?]?$|[([{,;]$/.test(code) && !/\)[^.,;)(!?[\]]/.test(code);

/** `name = value` and `name: value`, which code and prose use too. */
function isAssignedSecret(found: Assignment): boolean {
  const { name, kind, separator, value, before, after } = found;
  const { text, isQuoted } = value;
  // A comparison, unless it is a password that begins so.
  if (/^[=:]/.test(text) && !isQuoted) return looksGenerated(text);
  // `NAME=value` with no spaces is how shells and .env files spell a literal.
  if (separator === '=' && (name.startsWith('-') || name === name.toUpperCase())) {
    return (isQuoted || !READS_SETTING.test(text) || looksGenerated(text)) && isLiteralSecret(found);
  }
  // Test runners print `PASS: name`, and code counts passes.
  if (/^pass$|[a-z]Pass$/.test(name) || name === 'PASS' || name === 'Pass') {
    return looksLikePassword(text) && (isQuoted || separator.includes('=') || !/^Test|^test_/.test(text));
  }
  if (isQuoted) {
    const mayHaveSpaces = kind === 'password' && (/phrase/i.test(name) || separator.includes('='));
    return isLiteralSecret(found) && (!/\s/.test(text) || mayHaveSpaces);
  }
  if (looksLikePassword(text, kind === 'token' ? 8 : 6) || (text.length >= 16 && isGeneratedKey(found))) return true;
  if (kind === 'token' || (isExpression(text) && (after !== '' || isWhole(text))) || TYPE.test(text)) return false;
  if (/^\d+$/.test(text)) return kind === 'password' && text.length >= 4;
  // A bare word is a variable when it repeats the name or is an argument, as in `connect(password=hashed)`.
  if (/^[A-Za-z_]+$/.test(text) && (/pass|pwd|secret|key/i.test(text) || /(?:\(|, )$/.test(before))) {
    // The commonest passwords are such words too, and no variable has a config file's line to itself.
    if (!/^(?:my|super|top)(?:secret|pass)[a-z]*$/.test(text)) return false;
  }
  if (separator === '=') return text.length >= (/[;?&]$/.test(before) ? 4 : 6) && !/^,/.test(after);
  const isOwnLine = /^[\s-]*[\w.]*$/.test(before) && /^(?:\s+#.*)?\r?$/.test(after);
  const isSetting = separator.trim() === ':' || (separator.trim() === '=' && !/^\s|\.$/.test(before));
  return (
    isOwnLine &&
    isSetting &&
    text.length >= 5 &&
    !/^[A-Z][a-z]+$|^[A-Z]+$/.test(text) &&
    (kind === 'password' || /[A-Z]_[A-Z]|-/.test(name + text))
  );
}

function isSecret(found: Assignment): boolean {
  const { name, kind, syntax, value, before } = found;
  const { text } = value;
  if (isPlaceholder(text) || isPath(text) || before.endsWith('/etc/')) return false;
  if (kind === 'key') return isGeneratedKey(found);
  switch (syntax) {
    case 'assignment':
      return isAssignedSecret(found);
    case 'pair':
      // Between tags, or in a field called `value`, a page has labels and code has variables.
      if (/^["']?>/.test(found.separator) && !/<[\w:.-]*$|(?:name|key)=["'][\w.-]*$/.test(before)) {
        return looksLikePassword(text, 8);
      }
      return (value.isQuoted || !(isExpression(text) || sameWords(name, text))) && isLiteralSecret(found);
    case 'fallback':
      return !/\s/.test(text) && isLiteralSecret(found);
    case 'call':
      return /^(?:set|with)|^pass(?:word)?$/i.test(name) ? isLiteralSecret(found) : looksLikePassword(text, 8);
    case 'argument':
      return /\b(?:define|put|set\w*|getenv|environ\.get)\( ?\\?["'][\w.]*$/i.test(before) && !/\s/.test(text)
        ? isLiteralSecret(found)
        : looksLikePassword(text);
    case 'space': {
      const isFlag = name.startsWith('-') && /(?:^|\s)$/.test(before);
      if (isFlag && AFTER_FLAG.test(text)) return false;
      const isSet = SETS_VARIABLE.test(before) || (DIRECTIVE.test(name) && !found.after.trim());
      if ((isFlag && name.startsWith('--')) || isSet || (isFlag && kind === 'password')) return isLiteralSecret(found);
      // A word that stands alone is prose, and judged as such.
      const isSetting = isFlag || /[\w][_-]\w/.test(name) || DIRECTIVE.test(name) || found.separator.includes('|');
      return isSetting && looksLikePassword(text, 8) && !/[=:/]\d+$|^\(|^[\w-]+=/.test(text)
        ? true
        : isGeneratedKey(found);
    }
  }
}

export function* findAssigned(text: string): Generator<Span> {
  let covered = 0;
  for (const word of matches(NAME_END, text)) {
    const separator = word.index < covered ? null : matchAt(SEPARATOR, text, endOf(word));
    if (!separator) continue;
    const lead = lineBefore(text, word.index);
    const start = /^\w/.test(word[0]) ? (NAME_START.exec(lead.slice(-60))?.[0] ?? '') : '';
    // After an escaped line break, the `n` is no part of the name.
    const name = (lead.slice(0, lead.length - start.length).endsWith('\\') ? start.slice(1) : start) + word[0];
    const kind = kindOf(name);
    const value = kind && valueAt(text, endOf(separator));
    if (!kind || !value) continue;
    const syntax = Object.entries(separator.groups ?? {}).find(([, given]) => given)?.[0] as Syntax;
    const before = lead.slice(0, lead.length - start.length);
    const after = /^.*/.exec(text.slice(value.span[1], value.span[1] + 100))?.[0] ?? '';
    if (!isSecret({ name, kind, syntax, separator: separator[0], value, before, after })) continue;
    covered = value.span[1];
    if (value.text.startsWith('base64:')) {
      yield [value.span[0] + 'base64:'.length, covered];
      continue;
    }
    yield /phrase/i.test(name) && !value.isQuoted && /^\s*$/.test(before)
      ? [value.span[0], covered + after.length]
      : value.span;
  }
}
