import { hash } from 'node:crypto';
import { oneLine } from '../../base/system/text.ts';
import { termsOf } from './terms.ts';

const LEAD_IN = /^(?:(?:please )?(?:note|remember|reminder|fyi|important)(?: that |\s*[:,]\s*))+/i;
const SUPERSCRIPT = /[²³¹⁰⁴-⁹]+/g;
const FILLER = /(?<=^| )(?:an?|the|please|we|our) (?=[^ ])/g;

/**
 * Equal for two texts that differ only in spacing, sentence marks, the capital that starts a sentence,
 * contractions and articles. Everything else counts, word order too: losing a note costs more than keeping two.
 */
export function fingerprint(text: string): string {
  // Not at the top level, where Unicode classes would slow the start of every command and hook.
  const sentenceStart = /(?<=^|[.!] )(?:\p{Lu}\p{Ll}+|A)(?![^ ,'’])/gu;
  // Only after a word: elsewhere the same marks are code, as in `git add .` and `!ready`.
  const sentenceMark = /(?<=[\p{L}\p{N})`"])[.,;:!](?= |$|\p{sc=Han})|[。、]/gu;
  // "No, use it" is not "no use it", nor 1、2 twelve.
  const tellingMark = /(?<=(?<!\p{L})(?:no|non|não|nie|ne|нет|не|нельзя)|[不别没否])[.,;:!。、]|(?<=\d)、(?=\d)/giu;
  const essence = oneLine(text.replace(SUPERSCRIPT, '^$&').normalize('NFKC'))
    .replace(tellingMark, (mark, at: number, all: string) => (at === all.length - 1 ? mark : '¦'))
    .replace(LEAD_IN, '')
    .replace(sentenceStart, (word) => word.toLowerCase())
    .replace(/\bcan['’]t\b|\bcannot\b/g, 'can not')
    .replace(/\bwon['’]t\b/g, 'will not')
    .replace(/n['’]t\b/g, ' not')
    .replace(sentenceMark, '')
    .replace(FILLER, '')
    .replace(/`| (?=\p{sc=Han})|(?<=\p{sc=Han}) /gu, '');
  return hash('sha256', essence || text).slice(0, 24);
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
