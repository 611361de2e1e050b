import { hash } from 'node:crypto';
import { termsOf } from '../search/terms.ts';

const FILLERS = new Set('a an the is are be that please just also really we our 的 了 请'.split(' '));
const LEAD_IN = /^(?:(?:please )?(?:note|remember|reminder|fyi|important)(?: that |\s*[:,]\s*))+/i;
// A sentence mark counts only inside a word, as in 1.5 or a.b; every other symbol always counts.
const PIECE = /\p{sc=Han}|(?:(?![\p{sc=Han}。、])[^\s.,;:!"`()]|[.,;:!](?=[^\s.,;:!"`()\p{sc=Han}]))+/gu;

/**
 * Equal for two texts that differ only in spacing, sentence marks, capitals on plain words, contractions and filler
 * words. Everything else counts, word order too: losing a note costs more than keeping two.
 */
export function fingerprint(text: string): string {
  const spelledOut = text
    .normalize('NFKC')
    .replace(LEAD_IN, '')
    .replace(/\bcan['’]t\b|\bcannot\b/gi, 'can not')
    .replace(/\bwon['’]t\b/gi, 'will not')
    .replace(/n['’]t\b/g, ' not');
  const words = (spelledOut.match(PIECE) ?? [])
    .map((word, at) => (/^\p{Lu}\p{Ll}+$/u.test(word) || (at === 0 && word === 'A') ? word.toLowerCase() : word))
    .filter((word) => !FILLERS.has(word));
  return hash('sha256', words.join(' ') || text).slice(0, 24);
}

export function termSet(text: string): Set<string> {
  return new Set(termsOf(text));
}

/** The share of terms that two texts have in common, from 0 to 1. It is blind to negation and word order. */
export function similarity(left: ReadonlySet<string>, right: ReadonlySet<string>): number {
  let shared = 0;
  for (const term of left) if (right.has(term)) shared++;
  return shared === 0 ? 0 : shared / (left.size + right.size - shared);
}
