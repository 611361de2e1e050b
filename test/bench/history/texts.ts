// What is said and printed in a generated history: real prose about invented code.
import { seededRandom } from '../measure.ts';
import { paragraphs } from '../recall-support.ts';

const NAMES = 60_000;
const LISTING_LINES = 40_000;
/** A session stays with this many neighbouring sentences. */
const TOPIC_SENTENCES = 600;

export const random = seededRandom(23);
export const below = (limit) => Math.floor(random() * limit);
export const pick = (items) => items[below(items.length)];
export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
export const hex = (length) => times(length, () => below(16).toString(16)).join('');
export const uuid = () => `${hex(8)}-${hex(4)}-4${hex(3)}-a${hex(3)}-${hex(12)}`;

/** Log-normal, as lengths and counts in real sessions are: half lie below `median`, and a tenth above `high`. */
export function skewed(median, high) {
  const normal = Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());
  return Math.round(median * (high / median) ** (Math.min(normal, 2.6) / 1.2816));
}

const sentences = paragraphs()
  .filter((paragraph) => !/^[`|<#*[-]|[{};]$/m.test(paragraph))
  .flatMap((paragraph) => paragraph.replace(/\s+/g, ' ').split(/(?<=[.?]) /));
const words = [...new Set(sentences.join(' ').match(/\b[a-z]{4,10}\b/g))];
const capital = (word) => word[0].toUpperCase() + word.slice(1);
const names = times(NAMES, () => pick(words) + capital(pick(words)));

/** An identifier. They follow Zipf's law, so the vocabulary goes on growing with the history. */
export const name = () => names[Math.floor(NAMES ** random()) - 1];
export const sourcePath = () => `src/${words[below(30)]}/${name()}.ts`;

const CODE = [
  () => `export async function ${name()}(${name()}: string, ${name()} = ${below(100)}) {`,
  () => `  const ${name()} = await ${name()}(${name()}, { ${name()}: "${pick(words)}" });`,
  () => `  if (!${name()}) throw new Error("${pick(words)} ${pick(words)}");`,
  () => `  // ${pick(sentences).slice(0, 80)}`,
  () => `  return ${name()}.${name()};`,
  () => '}',
  () => '',
];
const listing = times(LISTING_LINES, () => pick(CODE)());

export function codeLines(count) {
  const start = below(LISTING_LINES - count);
  return listing.slice(start, start + count);
}

/** Gives a function that writes about so many characters on one topic. */
export function topic() {
  const start = below(sentences.length - TOPIC_SENTENCES);
  return (length) => {
    let text = '';
    while (text.length < length) {
      const mention = pick(['', '', `See \`${name()}\`. `, `That is in ${sourcePath()}.\n\n`]);
      text += `${sentences[start + below(TOPIC_SENTENCES)]} ${mention}`;
    }
    return text.slice(0, text.indexOf(' ', length) + 1 || undefined).trim();
  };
}
