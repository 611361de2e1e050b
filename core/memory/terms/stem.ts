// Stems are part of the stored index, so a change here needs a migration that indexes every record again.

const IRREGULAR = new Map(
  `became:become began:begin begun:begin bought:buy broke:break broken:break brought:bring built:build came:come
  caught:catch children:child chose:choose chosen:choose drawn:draw drew:draw driven:drive drove:drive fell:fall
  felt:feel flew:fly forgot:forget forgotten:forget found:find froze:freeze frozen:freeze gave:give given:give goes:go
  gone:go got:get grew:grow grown:grow held:hold hid:hide hidden:hide hung:hang indices:index kept:keep knew:know
  known:know lost:lose made:make meant:mean met:meet overridden:override overwritten:overwrite overwrote:overwrite
  paid:pay ran:run rebuilt:rebuild rewritten:rewrite rewrote:rewrite said:say saw:see seen:see sent:send shown:show
  sold:sell spent:spend taken:take taught:teach thought:think threw:throw thrown:throw told:tell took:take went:go
  woke:wake won:win written:write wrote:write`
    .split(/\s+/)
    .map((pair) => pair.split(':') as [string, string]),
);

/** Porter's rules would make these one with an unrelated word: product, custom, author, local, access and so on. */
const KEPT_APART =
  /^(?:production|customer|authoriz|local(?=es?$|iz)|accessib|responsiv|container|generic|general|terminal|importan|organiz|experiment)/;

const ENDING = /^(?:iz)?(?:e?s?|ed|ing|ations?|e?ly|le|ility|eness|t|ce|al)$/;

const DERIVATIONS: Record<string, string> = {
  ational: 'ate',
  tional: 'tion',
  enci: 'ence',
  anci: 'ance',
  izer: 'ize',
  bli: 'ble',
  alli: 'al',
  entli: 'ent',
  eli: 'e',
  ousli: 'ous',
  ization: 'ize',
  ation: 'ate',
  ator: 'ate',
  alism: 'al',
  iveness: 'ive',
  fulness: 'ful',
  ousness: 'ous',
  aliti: 'al',
  iviti: 'ive',
  biliti: 'ble',
  logi: 'log',
  icate: 'ic',
  ative: '',
  alize: 'al',
  iciti: 'ic',
  ical: 'ic',
  ful: '',
  ness: '',
};
const DERIVATION_STEPS = [
  /(?:a?tional|[ea]nci|izer|bli|alli|entli|eli|ousli|(?:iz)?ation|ator|alism|(?:ive|ful|ous)ness|(?:al|iv|bil)iti|logi)$/,
  /(?:icate|ative|alize|iciti|ical|ful|ness)$/,
];
const RESIDUE = /(?:al|[ae]nce|er|ic|[ai]ble|ant|e?ment|ent|(?<=[st])ion|ou|ism|ate|iti|ous|ive|ize)$/;
const HAS_VOWEL = /[aeiou]|.y/;
const SHORT_SYLLABLE = /^[^aeiou]*[aeiouy][^aeiouwxy]$/;
const RUSSIAN_ENDING =
  /(?<=.{3})(?:иями|[ая]ми|[ое]го|[ое]му|[ыи]ми|и[яеию]|[аяеи](?:ть|л[аио]?)|[аое]м|[ая]х|[ое]в|[аяыое][яеию]|[аяыиоеуюь])(?:ся)?$/;

/** Porter's measure: how often a consonant follows a vowel. */
function measure(base: string): number {
  return base.match(/(?:[aeiou]|(?<=[^aeiou])y)[^aeiou]/g)?.length ?? 0;
}

function withoutInflection(word: string): string {
  const singular = word.replace(/(ss|i)es$|([^su])s$/, '$1$2');
  if (singular.endsWith('eed')) return measure(singular.slice(0, -3)) > 0 ? singular.slice(0, -1) : singular;
  const base = singular.replace(/(?:ed|ing)$/, '');
  if (base === singular || !HAS_VOWEL.test(base)) return singular;
  if (/(?:at|bl|iz)$/.test(base) || SHORT_SYLLABLE.test(base)) return `${base}e`;
  return base.length > 3 ? base.replace(/([^aeiouylszf])\1$/, '$1') : base;
}

/** Porter's algorithm, with British "-ise" read as "-ize". */
function stemEnglish(word: string): string {
  const american = word.replace(/(?<=.{4})is(e[sdr]?|ing|ations?)$/, 'iz$1');
  const [apart] = KEPT_APART.exec(american) ?? [];
  // A name such as "customerid" has no such ending, and stays a term of its own.
  if (apart && ENDING.test(american.slice(apart.length))) return apart === 'local' ? 'locale' : apart;
  let result = withoutInflection(american);
  result = result.replace(/(?<=.[^aeiou])y$/, 'i');
  for (const step of DERIVATION_STEPS) {
    result = result.replace(step, (suffix, at: number) =>
      measure(result.slice(0, at)) > 0 ? (DERIVATIONS[suffix] ?? suffix) : suffix,
    );
  }
  result = result.replace(RESIDUE, (suffix, at: number) => (measure(result.slice(0, at)) > 1 ? '' : suffix));
  const base = result.slice(0, -1);
  if (result.endsWith('e') && measure(base) > (SHORT_SYLLABLE.test(base) ? 1 : 0)) result = base;
  return result.endsWith('ll') && measure(result) > 1 ? result.slice(0, -1) : result;
}

/** Those of the words that start like this: "went" for "go". */
export function irregularForms(start: string): string[] {
  const forms: string[] = [];
  IRREGULAR.forEach((plain, form) => {
    if (plain.startsWith(start) && !form.startsWith(start)) forms.push(form);
  });
  return forms;
}

/** Takes a lower-case word without accents. Words that are neither English nor Cyrillic stay as they are. */
export function stem(word: string): string {
  if (/^[a-z]{3,}$/.test(word)) return stemEnglish(IRREGULAR.get(word) ?? word);
  return word.charCodeAt(0) > 0x400 ? word.replace(RUSSIAN_ENDING, '') : word;
}
