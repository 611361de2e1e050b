// What a value looks like, whatever stands beside it.

import { anyOf } from './spans.ts';

/** Words and names, however they are joined, are made of longer pieces than a generated text is. */
function pieceLength(text: string): number {
  const pieces = text.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? [];
  return pieces.join('').length / (pieces.length || 1);
}

/** A generated key: hexadecimal, or letters and digits at random. */
export function looksRandom(text: string): boolean {
  if (/[\da-f]{32}/.test(text) || text.match(/[A-Za-z0-9]{13,}/g)?.some((run) => pieceLength(run) < 3.2)) return true;
  // Base64 may be cut into short runs by its own punctuation.
  return (text.match(/[a-z][A-Z]|[A-Z]\d/g)?.length ?? 0) >= 3 && /[a-z]/.test(text) && pieceLength(text) < 3;
}

/** Roughly the bits by which each sign is likelier in a generated text than in words and code. */
const SIGNS_OF_CHANCE: [sign: RegExp, bits: number][] = [
  [/[etaoinsr]/gi, -1],
  [/[hgfby]/gi, 1],
  [/[vwk]/gi, 1.5],
  [/[xjqz]/gi, 3.5],
  [/[a-z](?=[a-z])/g, -1],
  [/[A-Z](?=[A-Z])/g, -0.5],
  [/[a-z](?=[A-Z])|[A-Za-z](?=\d)/g, 2],
  [/[A-Z]{2}(?=[a-z])|\d(?=[A-Za-z])|[)\]}](?=\w)/g, 3],
  [/(?!^)[!@#$%^&*+~?|\\;](?!$)/g, 3],
];

/** A generated password. Its symbols can make it begin as code or a placeholder does, but it holds no words. */
export function looksGenerated(text: string): boolean {
  if (text.length < 8 || /\s/.test(text) || !/[a-z]/.test(text) || !/[A-Z\d]/.test(text)) return false;
  const bits = SIGNS_OF_CHANCE.reduce((sum, [sign, each]) => sum + each * (text.match(sign)?.length ?? 0), 0);
  // Long pieces speak for words, and a piece that no word could be against.
  const hasShortPieces = pieceLength(text) < 2.6 && /[a-z][A-Z]|[A-Z]{2}[a-z]|\d[A-Za-z]/.test(text);
  return bits > (hasShortPieces ? 0 : 6);
}

const PLACEHOLDER = new RegExp(
  `^${anyOf([
    /\\?\$(?:\{.*\}|\{\{?|\(.*|[A-Z_][A-Z\d_]*|[a-zA-Z_]+\d?|\d|env:\w+)(?:[/.:]\w[\w/.$-]*)?/,
    /\$\{[A-Za-z_][\w.]*(?::?[-?].*)?|[#@]?\{\{?[\w .[\]'"|():!-]*\}?\}?|\{[{%].*|\{\W*\w+['"]?:.*|<%.*|\(\(.*\)\)/,
    /<[^<>]*>?|\[[\w .'",:-]*\]?|(?:%(?:[svqd]|\(\w+\)s|\w+%):?)+(?:\\n)?|\$\d|\?|[:@][A-Za-z_]+|__\w+__|@\w+@/,
    /[*•●xX#._-]+|.{0,12}(?:\.{3}|…|\*{3}).{0,6}|(?:[Yy]our|YOUR)(?:[_ -]|[A-Z]).*|.*[_-](?:here|HERE)/,
    /!(?:Ref|Sub|GetAtt|vault|secret|env|ENV|!\w+)|(?:op|vault|secret|ref\+\w+):\/\/.*|arn:aws.*|env:[A-Z_]+/,
  ])}$`,
);
const NO_VALUE =
  /^(?:true|false|yes|no|on|off|null|none|nil|undefined|string|str|text|bytes|number|int|bool(?:ean)?|required|optional|unknown|object|empty|hidden|masked|redacted|(?:en|dis)abled|(?:not |un)set|missing|include|omit|same-origin|n\/a|todo|bearer)\W*$/i;

/** What stands in for a secret: a variable, a template's gap, stars, or a word that says that there is none. */
export function isPlaceholder(value: string): boolean {
  if (value.includes('[redacted]')) return true;
  if (NO_VALUE.test(value) || /^\\?\$(?:\{\w+(?:[:%#/].*)?\}\.*|[A-Z_][A-Z\d_]*)$/.test(value)) return true;
  return PLACEHOLDER.test(value) && !looksGenerated(value);
}

const NAME = /[A-Za-z_$][\w$]*/.source;
const MEMBER = /(?:[?!]?\.#?|::|->)/.source;
const EXPRESSION = new RegExp(
  `^(?:[!@&*(]{0,2}${NAME}(?:${MEMBER}${NAME})*(?:!?[([<].*|\\{\\}?)|[!@&*(]{0,2}${NAME}(?:${MEMBER}${NAME})+[!?]?|[!&*(]{1,2}[A-Za-z_]+\\W?|\\(\\)?|\\[.*|/.+/[a-z]*)[)\\]}]*$`,
);

/** A call, a member, an element or a pattern, as code has them where a config file has the secret itself. */
export function isExpression(value: string): boolean {
  if (/^(?:N?VARCHAR2?|CHAR|PASSWORD|MD5|SHA\d?)\(|^\w{3,}\(["'][^"']*["']\)|^\/(?:\^.*\$|.*\\.*)\/[a-z]*$/.test(value))
    return true;
  // In code, no name follows a closing bracket, and these symbols stand apart or in strings.
  if (/^[^"'`]*(?:[)\]]\w|\w[#%^@]|[(.]\d+[A-Za-z]{2})/.test(value)) return false;
  return EXPRESSION.test(value) && !looksGenerated(value) && !/^[^([<]*\d{3}\W?$/.test(value);
}

const PATH =
  /^(?:(?:~|\.{0,2}|[A-Z]:|https?:)[\\/][\w.#:\\/-]+|[\w./-]+\.(?:pem|key|txt|json|ya?ml|env|p12|crt|[jt]sx?|py|go|rs|md|sh)(?::\d+)*)$/;

export const isPath = (value: string): boolean => PATH.test(value) && !looksRandom(value) && !looksGenerated(value);

/** The digits in these do not make a word a password. */
const TECHNICAL =
  /u?int\d+|float\d\d|base(?:32|58|64)|(?:sha|aes|rsa|[hre]s|iso|rfc|cve|utf|tls|win|ipv|nist)[-_v]?\d[\d.-]*|md5|oauth\d|(?:ed|x)25519|x509|k8s|argon2|pbkdf2|pkcs#?\d+|bip-?\d\d|chacha20|poly1305|auth0|1password|[2m]fa|e2e|i18n|fido2|socks5|log4j|sqlite3|python3|(?<![a-z])(?:v|ec|s)\d(?:\.\d+)*(?![a-z\d])|^[(~<>≥]?\d[\d.,+]*-?[a-z]{1,10}\)?$/gi;

/** Letters with digits or symbols, as people and generators make passwords, and as words are not. */
export function looksLikePassword(value: string, minLength = 6): boolean {
  if (value.length < minLength || /\s/.test(value) || !/[A-Za-z]/.test(value)) return false;
  if (isPlaceholder(value) || isPath(value) || isExpression(value) || /^[\w.+-]+@[a-z\d.-]+\.[a-z]{2,}$/.test(value)) {
    return false;
  }
  const rest = value.replace(TECHNICAL, '');
  return /\d|[A-Za-z][!@#$%^&*]+[A-Za-z]/.test(rest) || looksGenerated(rest);
}

/** What a form says about a field, as in `errors.password = "Too short"`. */
const MESSAGE =
  /^(?:Too (?:short|long|weak|common)|(?:Invalid|Incorrect|Wrong|Missing|Confirm|Forgot|Reset|Change|New|Current|Show|Hide) (?:your |API )?(?:[Pp]assword|[Kk]ey|[Ss]ecret)|(?:Please e|E)nter (?:an?|the|your) [\w ]+|(?:(?:Passwords?|API key|Secret|This field) (?:is (?:required|too)|must|cannot|do(?:es)? not)|Must (?:be|contain|have))\b[\w ,]*|Passwor[dt]|Secret|API [Kk]ey|[Cc]ontraseña|[Пп]ароль|密[码碼]|パスワード|비밀번호)[.!?:]? ?$/;

export const isMessage = (value: string): boolean => MESSAGE.test(value);
