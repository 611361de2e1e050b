// Terms are part of the stored index, so a change here needs a migration that indexes every record again.
import { stem } from './stem.ts';

const STOP_WORDS = new Set(
  `a about after again all also am an and any are as at be because been before being both but by can could did do does
  doing done during each for from had has have having he her here hers him his how i if in into is it its just me might
  more most much must my no nor not of on once only or other our ours over own same shall she should so some such than
  that the their theirs them then there these they this those through to too until us very was we were what when where
  which while who whom whose why will with would you your yours
  а бы в во да для же за и из или к как ли мы на не но о об от по с то у что это`.split(/\s+/),
);

/** Scripts that put no spaces between words, and Hangul, whose particles stick to them. */
const UNSPACED = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}ー\\p{sc=Hangul}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}';
const LETTER = `[[\\p{L}\\p{N}\\p{M}_]--[${UNSPACED}]]`;
export const LANGUAGE = /\b[CcFf](?:\+\+|#)(?![A-Za-z])/;
const ASCII_WORD = new RegExp(`${LANGUAGE.source}|\\w+(?:[-.'’]\\w+)*`, 'g');
// Compiling the Unicode classes takes milliseconds, which a hook with an ASCII prompt need not pay.
let anyWord: RegExp | undefined;
let unspacedStart: RegExp | undefined;

const NON_ASCII = /[\u0080-\uffff]/;
/** Dashes, quotation marks, the ellipsis, arrows, box lines, symbols and most emoji are never part of a word. */
const MAYBE_LETTER =
  /[\x80-\xb6\xb8-\u200f\u2028-\u218f\u2200-\u24ff\u2776-\u2793\u2c00-\ud83c\ud83e-\udbff\ue000-\uffff]/;
const PART_BREAK = /[-_']+|(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/;
const PLAIN_LETTERS: Record<string, string> = { ß: 'ss', ø: 'o', ł: 'l', đ: 'd', æ: 'ae', œ: 'oe', ı: 'i', ς: 'σ' };
const LONGEST_TERM = 40;
const MAX_CACHED_WORDS = 50_000;
const cache = new Map<string, readonly string[]>();

/** Matches words, identifiers, file names and runs of unspaced script. */
export function wordPattern(text: string): RegExp {
  if (!MAYBE_LETTER.test(text)) return ASCII_WORD;
  anyWord ??= new RegExp(`${LANGUAGE.source}|[${UNSPACED}]+|${LETTER}+(?:[\\-.'’]${LETTER}+)*`, 'gv');
  return anyWord;
}

export function isUnspaced(word: string): boolean {
  if (word.charCodeAt(0) < 0xe00) return false;
  unspacedStart ??= new RegExp(`^[${UNSPACED}]`, 'v');
  return unspacedStart.test(word);
}

function withoutAccents(word: string): string {
  if (!NON_ASCII.test(word)) return word;
  return word
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .replaceAll('’', "'");
}

/** Lower case, without accents. */
export function fold(word: string): string {
  const lower = withoutAccents(word).toLowerCase();
  return NON_ASCII.test(lower) ? lower.replace(/[ßøłđæœıς]/g, (letter) => PLAIN_LETTERS[letter] ?? letter) : lower;
}

/** The term of a name made of these folded parts, the same in every naming style. */
export function joinedTerm(parts: string[]): string {
  // The separator keeps 1.2 apart from 12.
  const joined = parts
    .slice(0, LONGEST_TERM)
    .reduce((left, part) => (/\d$/.test(left) && /^\d/.test(part) ? `${left}_${part}` : left + part));
  return stem(joined.slice(0, LONGEST_TERM));
}

function partTerms(part: string): string[] {
  if (STOP_WORDS.has(part)) return [];
  const whole = joinedTerm([part]);
  if (!/\d/.test(part)) return [whole];
  // People quote the first seven digits of a commit, and say "sqlite" for sqlite3 and "2345" for TS2345.
  if (/^[\da-f]{8,}$/.test(part)) return /[a-f]/.test(part) ? [whole, part.slice(0, 7)] : [whole];
  const pieces = /^([a-z]+)(\d+)$|^(\d+)([a-z]+)$/.exec(part)?.slice(1) ?? [];
  return [whole, ...pieces.filter((piece) => piece?.length >= 3).map((piece) => joinedTerm([piece]))];
}

function spacedTerms(word: string): string[] {
  const bare = withoutAccents(word)
    .replace('++', 'pp')
    .replace('#', 'sharp')
    .replace(/'(?:s|re|ve|ll|d|m)$/i, '');
  if (/n't$/i.test(bare)) return [];
  const segments = bare
    .split('.')
    .map((segment) => segment.split(PART_BREAK).flatMap((part) => fold(part).match(/[a-z\d\u0080-\uffff]+/g) ?? []))
    .filter((parts) => parts.length > 0);
  const everyPart = segments.flat();
  // Base64 and the like would fill the index with fragments.
  if (everyPart.length > 16) return [joinedTerm(everyPart)];
  const terms = segments.flatMap((parts) => [...parts.flatMap(partTerms), ...(parts[1] ? [joinedTerm(parts)] : [])]);
  return segments.length > 1 ? [...terms, joinedTerm(everyPart)] : terms;
}

/** Each character and each pair. A dictionary would differ between the runtimes that share one database. */
function unspacedTerms(run: string): string[] {
  const terms: string[] = [];
  let previous = '';
  // Some characters unfold into brackets and the like, as ㈇ does.
  for (const character of run.normalize('NFKC').replace(/[^\w\u0080-\uffff]/g, '')) {
    if (previous) terms.push(previous + character);
    terms.push(character);
    previous = character;
  }
  return terms;
}

/** The terms of one match of `wordPattern`: none for a stop word, and for a name its parts and then their join. */
export function wordTerms(word: string): readonly string[] {
  let terms = cache.get(word);
  if (terms) return terms;
  if (isUnspaced(word)) return unspacedTerms(word);
  terms = /^[A-Za-z][a-z]*$/.test(word) ? partTerms(word.toLowerCase()) : spacedTerms(word);
  if (word.length > 2 * LONGEST_TERM) return terms;
  if (cache.size >= MAX_CACHED_WORDS) cache.clear();
  // The key is copied, since a slice would keep the whole text that it came from alive.
  cache.set(word.length > 12 ? Buffer.from(word).toString() : word, terms);
  return terms;
}

/** A text's search terms in order. They hold only letters, digits and inner underscores. */
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  for (const word of text.match(wordPattern(text)) ?? []) {
    for (const term of wordTerms(word)) terms.push(term);
  }
  return terms;
}
