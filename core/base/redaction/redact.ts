import { findInAddresses, findInHeaders } from './addresses.ts';
import { findAssigned } from './assignments.ts';
import { findInArguments, findPiped } from './commands.ts';
import { findByPlace, findInKubernetesSecret, findInLoginCalls } from './formats.ts';
import { findKeys } from './keys.ts';
import { findPrivateKeys } from './private-keys.ts';
import { findAnnounced } from './prose.ts';
import { type Finder, MARK, type Span, withMarks } from './spans.ts';

/** The finders, after quick tests that spare most texts their patterns, which take long even to compile. */
const FINDERS: { mayFind: RegExp; finders: Finder[] }[] = [
  { mayFind: /PRIVATE KEY|Private-Lines/, finders: [findPrivateKeys] },
  { mayFind: /^/, finders: [findKeys] },
  { mayFind: /@/, finders: [findInAddresses] },
  { mayFind: /authorization|bearer |basic |cookie|hook|curl |ifttt|deploy\/|hc-ping/i, finders: [findInHeaders] },
  {
    mayFind: / [-/]|sqlplus|[xm]pdp|rman|redis|rabbit|mysqladmin|nmcli|mc |net use|SecureString/,
    finders: [findInArguments],
  },
  { mayFind: /echo|printf|<<</, finders: [findPiped] },
  { mayFind: /password|identified|crypt\(|:(?:\*|\d{4,5}):[a-z_*]/i, finders: [findByPlace] },
  { mayFind: /, ?["']/, finders: [findInLoginCalls] },
  { mayFind: /kind: Secret/, finders: [findInKubernetesSecret] },
  {
    mayFind:
      /pass|pw|ps[wk]|secret|token|key|auth|sig|salt|cred|cookie|_pat|senha|woord|kennwort|clave|[\u00c0-\u1fff\u3040-\ud7af]/i,
    finders: [findAssigned, findAnnounced],
  },
];
const MAX_PASSES = 5;

function redactOnce(text: string): string {
  const spans: Span[] = [];
  for (const { mayFind, finders } of FINDERS) {
    if (!mayFind.test(text)) continue;
    for (const find of finders) for (const span of find(text)) spans.push(span);
  }
  return spans.length === 0 ? text : withMarks(text, spans);
}

/** Names, paths and commands come again and again, so the short texts that were found clean are remembered. */
const clean = new Set<string>();
const CLEAN = { length: 100, texts: 4000 };

/** Replaces credentials with `[redacted]`. Commit hashes, UUIDs and ordinary code pass unchanged. */
export function redact(text: string): string {
  const isShort = text.length <= CLEAN.length;
  if (isShort && clean.has(text)) return text;
  let result = text;
  // A mark can change how its neighbours read, and redacting the result must change nothing.
  for (let pass = 0, last = ''; pass < MAX_PASSES && result !== last; pass++)
    [last, result] = [result, redactOnce(result)];
  if (isShort && result === text) {
    if (clean.size >= CLEAN.texts) clean.clear();
    // A copy, since a slice would keep the whole text that it came from alive.
    clean.add(structuredClone(text));
  }
  return result;
}

function redactField(name: string, text: string): string {
  const isWhole =
    /pass|pw|secret|token|key|auth|sig|cred|cookie|[^ -~]/i.test(name) &&
    redactOnce(`${name}: ${JSON.stringify(text.slice(0, 200))}`) === `${name}: "${MARK}"`;
  return isWhole ? MARK : redact(text);
}

/** Redacts every string and name in what `JSON.parse` gave, judging a field's text together with its name. */
export function redactParsed(value: unknown, name = ''): unknown {
  if (typeof value === 'string') return redactField(name, value);
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => redactParsed(item));
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [redact(key), redactParsed(inner, key)]));
}

/** The same for any value that can be written as JSON. */
export function redactJson<Value>(value: Value): Value {
  return redactParsed(JSON.parse(JSON.stringify(value))) as Value;
}
