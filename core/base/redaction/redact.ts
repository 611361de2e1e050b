import { findInAddresses, findInHeaders } from './addresses.ts';
import { findAssigned } from './assignments.ts';
import { findInArguments, findPiped } from './commands.ts';
import { findByPlace } from './formats.ts';
import { findKeys } from './keys.ts';
import { findPrivateKeys } from './private-keys.ts';
import { findAnnounced } from './prose.ts';
import { type Finder, MARK, withMarks } from './spans.ts';

/** The finders, after quick tests that spare most texts their patterns, which take long even to compile. */
const FINDERS: [mayFind: RegExp, ...finders: Finder[]][] = [
  [/PRIVATE KEY|Private-Lines/, findPrivateKeys],
  [/^/, findKeys],
  [/@/, findInAddresses],
  [/authorization|bearer |basic |cookie|hook|curl |ifttt|deploy\/|hc-ping/i, findInHeaders],
  [/ [-/]|sqlplus|[xm]pdp|rman|redis|rabbit|mysqladmin|nmcli|mc |net use|SecureString/, findInArguments],
  [/echo|printf|<<</, findPiped],
  [/password|identified|\(["'\w$]|:[*\d]|Secret/i, findByPlace],
  [
    /pass|pw|ps[wk]|secret|token|key|auth|sig|salt|cred|cookie|_pat|senha|woord|kennwort|clave|[\u00c0-\u1fff\u3040-\ud7af]/i,
    findAssigned,
    findAnnounced,
  ],
];
const MAX_PASSES = 5;

function redactOnce(text: string): string {
  const spans = FINDERS.flatMap(([mayFind, ...finders]) =>
    mayFind.test(text) ? finders.flatMap((find) => [...find(text)]) : [],
  );
  return spans.length === 0 ? text : withMarks(text, spans);
}

/** Replaces credentials with `[redacted]`. Commit hashes, UUIDs and ordinary code pass unchanged. */
export function redact(text: string): string {
  let result = text;
  // A mark can change how its neighbours read, and redacting the result must change nothing.
  for (let pass = 0, last = ''; pass < MAX_PASSES && result !== last; pass++)
    [last, result] = [result, redactOnce(result)];
  return result;
}

/** Redacts every string and name in a JSON value, judging a field's text together with its name. */
export function redactJson<Value>(value: Value): Value {
  return JSON.parse(JSON.stringify(value), (key, field: unknown) => {
    if (typeof field === 'object' && field && !Array.isArray(field)) {
      return Object.fromEntries(Object.entries(field).map(([name, inner]) => [redact(name), inner]));
    }
    if (typeof field !== 'string') return field;
    const probe = `${key}: ${JSON.stringify(field.slice(0, 200))}`;
    const isWhole =
      /pass|pw|secret|token|key|auth|sig|cred|cookie|[^ -~]/i.test(key) && redactOnce(probe) === `${key}: "${MARK}"`;
    return isWhole ? MARK : redact(field);
  });
}
