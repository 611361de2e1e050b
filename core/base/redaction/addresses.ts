// Secrets in URLs, connection strings and HTTP headers.

import { isExpression, isPlaceholder, looksGenerated, looksLikePassword, looksRandom } from './looks.ts';
import { anyOf, endOf, lineBefore, matchAt, matches, type Span } from './spans.ts';

/** An `@` before something that could be a host. A password may hold one too. */
const AT_HOST = /@(?:(?:tcp|unix)\(|\/\/|\/(?=\w)|\$?\{|[\w[$<%])/g;
const SURE_HOST =
  /@(?:(?:tcp|unix)\(|(?:localhost|(?:[a-z\d-]+\.)+[a-z]{2,}|\d+(?:\.\d+){3})(?![^\s:/?"'`),;])|[a-z][\w.-]*:\d{2,5}\b)/y;
const URL_USER = /([a-z][a-z\d+]*):\/\/(?:[^\s:/@]*(?:@[a-z\d.-]+)?):|(oracle:\w+:)\w+\//i;
const BARE_USER = /(?:^|[="'`(])[\w.-]+:(?!\/\/)/;

/** `quote` is the one that the address began with, if any. */
function passwordEnd(text: string, start: number, quote = ' '): number | undefined {
  const rest = /^\S*/.exec(text.slice(start, start + 400))?.[0].split(quote, 1)[0] ?? '';
  const ats = [...matches(AT_HOST, rest)].map(({ index }) => index).filter((index) => index > 0);
  const at = ats.find((index) => matchAt(SURE_HOST, rest, index)) ?? ats.at(-1);
  return at === undefined ? undefined : start + at;
}

export function* findInAddresses(text: string): Generator<Span> {
  let covered = 0;
  for (const { index } of matches(AT_HOST, text)) {
    if (index < covered) continue;
    const line = lineBefore(text, index, 300);
    const word = line.slice(Math.max(line.lastIndexOf(' '), line.lastIndexOf('\t')) + 1);
    if (!word.includes(':')) continue;
    const lastUrl = Math.max(0, word.lastIndexOf('://') - 20);
    const token = /:\/\/([\w-]{20,})(?::x-oauth-basic|:)?$/.exec(word.slice(lastUrl));
    if (token?.[1] && /\d/.test(token[1])) {
      const start = index - token[0].length + '://'.length;
      yield [start, start + token[1].length];
      continue;
    }
    const url = URL_USER.exec(word.slice(lastUrl));
    const user = url ?? (word.includes('://') ? null : BARE_USER.exec(word));
    if (!user) continue;
    const start = index - word.length + (url ? lastUrl : 0) + endOf(user);
    const end = passwordEnd(text, start, /(["'`])[^"'`]*$/.exec(text.slice(index - word.length, start))?.[1]);
    if (end === undefined) continue;
    const password = text.slice(start, end);
    covered = end + 1;
    const isPort =
      /^\d{2,5}[/?#]/.test(password) && (/^(?:http|ws)/i.test(url?.[1] ?? 'http') || !looksGenerated(password));
    if (isPort || isPlaceholder(password)) continue;
    const isDsn = /^@(?:tcp|unix)\(/.test(text.slice(end, end + 6));
    // Without a scheme, packages and images are named in this way too.
    const isLogin = () =>
      looksLikePassword(password, 8) && !/^[\w./-]*[./-][\w./-]*$/.test(password) && matchAt(SURE_HOST, text, end);
    if (url || isDsn || isLogin()) yield [start, end];
  }
}

const WEBHOOK = new RegExp(
  `${anyOf([
    /hooks\.slack\.com\/(?:services|workflows|triggers)|discord(?:app)?\.com\/api\/webhooks|hooks\.zapier\.com\/hooks\/catch/,
    /\/open-apis\/bot\/v2\/hook|\.office\.com\/webhook(?:b2)?|maker\.ifttt\.com\/trigger|\/integrations\/deploy|hc-ping\.com/,
  ])}/([\\w/@-]{14,})`,
  'g',
);
const AUTHORIZATION =
  /(?:authorization(?:\\?["'])?\]?[ \t]{0,8}(?:[:=,]|=>)[ \t]{0,8}(?:\\?["'`])?(?:(bearer|basic|token|bot|api-?key|key|digest|negotiate|ntlm|oauth|ssws|splunk|[a-z\d]{1,12}-[a-z\d-]{1,20}) +)?|\b(?:bearer|(?=basic [a-z\d+/]{10,200}=)basic) )([\w.~+/=:|-]{6,})/gi;
const COOKIES =
  /(?:cookie(?:\\?["'])?[:=,] ?|curl [^\n]{0,300}?(?:-b|--cookie) )(?:\\?["'])?((?:[\w.-]{1,100}=[^\s;"'\\]{0,4000}(?:; ?)?){1,50})/gi;
const COOKIE = /([\w.-]+)=([^\s;]+)/g;

export function* findInHeaders(text: string): Generator<Span> {
  const atEnd = (found: RegExpExecArray, part: string, from = 0): Span => [
    from + endOf(found) - part.length,
    from + endOf(found),
  ];
  for (const found of matches(WEBHOOK, text)) if (/\d/.test(found[1] ?? '')) yield atEnd(found, found[1] ?? '');
  for (const found of matches(AUTHORIZATION, text)) {
    const [, scheme, value = ''] = found;
    if (
      isPlaceholder(value) ||
      /^(?:auth[a-z]+|oauth.*|tokens?|header|scheme|(?:in)?valid|expired|credentials|(?:realm|username|Credential)=.*|[A-Z_]+|[a-z]+(?:Token|Key|_token|_key))\.?$/.test(
        value,
      )
    )
      continue;
    if (isExpression(value) && !looksRandom(value)) continue;
    if (scheme || looksLikePassword(value, 12) || (value.length >= 16 && looksRandom(value))) yield atEnd(found, value);
  }
  for (const header of matches(COOKIES, text)) {
    const list = header[1] ?? '';
    for (const cookie of matches(COOKIE, list)) {
      const [, name = '', value = ''] = cookie;
      const isSession = /sess|sid|token|auth|jwt|[cx]srf|remember/i.test(name) && value.length >= 8;
      if (!isPlaceholder(value) && (isSession || (value.length >= 16 && looksRandom(value)))) {
        yield atEnd(cookie, value, endOf(header) - list.length);
      }
    }
  }
}
