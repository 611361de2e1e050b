// Keys that tell what they are by how they begin, wherever they stand.

import { looksRandom } from './looks.ts';
import { findProvidersKeys } from './secretlint.ts';
import { anyOf, endOf, matchAt, matches, type Span } from './spans.ts';

const SHORTEST_KEY = 16;
const IS_IN_WORD = Array.from({ length: 128 }, (_, code) => /[\w.+/=:~-]/.test(String.fromCharCode(code)));

/** Most providers put a short prefix before a long random text, so one that no list knows yet is caught too. */
const PREFIXED =
  /(?:[A-Za-z][a-z\d]{1,11}|[A-Z][A-Z\d]{1,11})(?:[_.-][a-z\d]{1,10}){0,3}[_.-](?<body>[\w-]{30,})(?:[.+/][\w+/-]{10,}){0,4}={0,2}/;
/** Checksums, public keys and the ids of hosts' messages are written in that way too. */
const NO_SECRET =
  /^(?:sha\d*|md5|blake\w*|pk|pub\w*|phc|ssh|msg|msgbatch|toolu|srvtoolu|call|req|resp|ses|prt|run|file|chatcmpl|cs|price|prod|dpl|prj|id|nonce|index|chunk|diff|test)[_.-]/i;

/** What neither the preset nor that shape covers: short, hexadecimal or undivided keys, and those cut short. */
const OTHERS = [
  /sk-(?!\d{1,6}(?:-[a-z]+){2})(?=[\w-]{0,60}[A-Z\d])[\w-]{20,}|[srp]k_(?:live|test)_[A-Za-z0-9]{16,}/,
  /(?:gh[pousr]|npm|whsec|sbp|shp[a-z]{2}|do[opr]_v1|lsv2_[ps][tk]|sntry[su]|rubygems|sgp|shippo_live|sk|re|napi|nfp|pcsk|ntn|figd|glsa)_(?=\w{0,40}\d)[A-Za-z0-9]\w{27,}/,
  /(?:gl[a-z]{2,5}|PMAK|pul|xkeysib|xsmtpsib|NRAK|pat-[a-z]{2}\d|sq0[a-z]{3}|fc|key(?=-[\da-f]{32}\b)|GOCSPX)-(?=[\w-]{0,60}[A-Z]|[\da-f-]{32})[\w-]{20,}(?:\.\w{2}\.\w{9})?/,
  /x(?:ox[a-z]|app)-(?=[\w-]{0,40}\d)[A-Za-z0-9-]{10,}|AGE-SECRET-KEY-1[A-Z0-9]{30,}|[\da-f]{32}-us\d{1,2}\b|SK[\da-f]{32}\b/,
  /(?:AKIA|ASIA)[A-Z0-9]{16}\b|LTAI[A-Za-z0-9]{12,20}\b|(?:AKID|AKLT|AKCp|cmVmdGtu|ABSK)[A-Za-z0-9+/]{32,}=*/,
  /AIza[\w-]{35}|ya29\.[\w.-]{20,}|1\/\/0[\w-]{30,}|AT[AC]TT3[\w=-]{30,}|ATBB\w{28,}|EAA[A-Za-z][A-Za-z0-9]{40,}(?![+/=\w])|oy2[a-z0-9]{43}\b/,
  /eyJ[\w-]{8,4096}\.[\w-]{8,16384}\.[\w-]*|[MNO][\w-]{23,27}\.[\w-]{6}\.(?=[\w-]{0,30}\d)[\w-]{27,40}|pat\w{14}\.[\da-f]{64}/,
  /[\w.~-]{3}\dQ~[\w.~-]{31,34}|\w{14}\.atlasv1\.[\w=-]{40,}|SG\.[\w-]{16,64}\.[\w-]{16,}|(?:bot)?\d{8,10}:AA[\w-]{33}/,
];
const KEY = new RegExp(`${anyOf(OTHERS)}|${PREFIXED.source}`, 'y');
const BOUNDARY = /[.+/=:]/g;
/** AWS shows a key's id and then its secret, which has no prefix. */
const AWS_SECRET = /[\s,:;"'|=A-Za-z_]{0,40}?(?<![A-Za-z0-9+/])([A-Za-z0-9+/]{40})(?![A-Za-z0-9+/])/y;
const MAX_KEY_LENGTH = 12_000;

function isRandomBody(body: string): boolean {
  const runs = body.match(/[A-Za-z\d]{12,}/g) ?? [];
  const isMixed = (run: string) => /[a-z]/.test(run) && /[A-Z]/.test(run) && looksRandom(run);
  return runs.filter(isMixed).join('').length >= 20 && (body.match(/[A-Z][a-z]{3}/g)?.length ?? 0) < body.length / 9;
}

/** Looks at one character in sixteen, where a pattern would try each. */
function longWords(text: string): Span[] {
  const isInWord = (at: number) =>
    at >= 0 && at < text.length && text.charCodeAt(at) < 128 && IS_IN_WORD[text.charCodeAt(at)];
  const words: Span[] = [];
  for (let at = SHORTEST_KEY - 1; at < text.length; at += SHORTEST_KEY) {
    if (!isInWord(at)) continue;
    let start = at;
    while (isInWord(start - 1)) start--;
    while (isInWord(at)) at++;
    if (at - start >= SHORTEST_KEY) words.push([start, at]);
  }
  return words;
}

export function* findKeys(text: string): Generator<Span> {
  let covered = 0;
  for (const [index, wordEnd] of longWords(text)) {
    const word = text.slice(index, wordEnd);
    // Nearly all long words are paths and names.
    if (!/\d\D{0,24}\d|[A-Z]{2}[a-z]|[a-z][A-Z]{2}|[A-Z]{16}/.test(word)) continue;
    // An escaped line break and a colour code end in a letter.
    const followsEscape = /\\[nrt]$|\[[\d;]*m$/.test(
      text.slice(Math.max(0, index - 20), index + word.search(/\D/) + 1),
    );
    const starts = [followsEscape ? word.search(/\D/) + 1 : 0, ...[...matches(BOUNDARY, word)].map(endOf)];
    let isKnown = false;
    for (const start of starts) {
      const key = index + start < covered ? null : matchAt(KEY, text, index + start);
      const body = key?.groups?.body;
      if (!key) continue;
      if (
        body &&
        (NO_SECRET.test(key[0]) ||
          !isRandomBody(key[0]) ||
          /^\.[a-z]{1,4}\b/.test(text.slice(endOf(key), endOf(key) + 6)))
      )
        continue;
      [covered, isKnown] = [endOf(key), true];
      yield [key.index, covered];
      const secret = /^A[KS]IA/.test(key[0]) ? matchAt(AWS_SECRET, text, covered) : null;
      if (secret && !/^[\da-f]+$/.test(secret[1] ?? '')) yield [endOf(secret) - 40, endOf(secret)];
    }
    // The preset takes milliseconds to load, so it sees only what could be a key and is no plain checksum.
    if (
      isKnown ||
      word.length < 24 ||
      word.length > MAX_KEY_LENGTH ||
      /^[\da-f-]+\W*$/.test(word) ||
      !looksRandom(word)
    )
      continue;
    for (const [start, end] of findProvidersKeys(word)) yield [index + start, index + end];
  }
}
