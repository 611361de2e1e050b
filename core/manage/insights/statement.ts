// Notes that share most of their words can still say the opposite, and no list of antonyms is complete. So any word
// that stands in another's place, or in another order, makes another statement.
import { stem } from '../../memory/terms/stem.ts';
import { fold } from '../../memory/terms/terms.ts';

const wordSet = (list: string) => new Set(list.split(/\s+/).map(fold));

/** These can come, go and replace each other. */
const LIGHT = `a an the and but so is are be it its this that these we our you your i to of in on at for as do does please
  note remember also just really always must should here now today anywhere everywhere 的 了 吧 呢 啊 请`;

/** Adding one of these denies, limits or counts. So does any word of up to three letters. */
const DECISIVE = `none nothing nobody nowhere neither without except unless until only rather instead than against avoid
  avoids avoiding stop stopped skip skips skipped forbid forbidden banned prohibited refuse reject disable disabled remove
  removed drop dropped ignore ignored fail fails failed broken deprecated obsolete outdated wrong false untrue incorrect
  unsafe unnecessary needless optional optionally mistake rarely seldom hardly barely sometimes usually some maybe might
  could were formerly previously once twice less more least most over under before after from half double zero three four
  five seven eight nine eleven twelve twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million dont
  cant wont doesnt isnt shouldnt
  nicht nichts niemals kein keine keinen keinem keiner keines keinesfalls ohne außer selten verboten vermeiden vermeide
  jamais sans aucun aucune rien plus sauf seulement éviter évitez interdit nunca jamás ningún ninguna ninguno nada tampoco
  salvo excepto solo evitar evita evite prohibido nenhum nenhuma exceto apenas proibido senza nessun nessuna nessuno niente
  tranne evitare vietato niet geen nooit zonder niets inte aldrig ingen inget inga utan ikke aldri uden uten nigdy żaden
  żadnych nikdy není nelze soha nincs nélkül tilos niciodată fără koskaan älkää eivät ilman değil asla sakın yasak hiçbir
  không đừng chưa chẳng tidak bukan jangan belum tanpa dilarang
  никогда нельзя никак никакой никаких ничего нигде кроме только запрещено избегайте избегать ніколи немає заборонено`;

/** The same in Chinese, Japanese and Korean, where each character is compared. */
const DECISIVE_CHARACTER =
  /[不没沒无無非别別勿莫未禁免否拒止停除仅僅只忌毋甭休难難错錯少前后後曾零〇一二两兩三四五六七八九十百千万萬亿半なずぬんまだダ안않못없말마아금불비미만전후]/;

const SAME_WORDS: [spelling: RegExp, plain: string][] = [
  // A condition means the same at either end.
  [/^((?:after|before|when|whenever|while|if|in|on|for|to) [^,]+), (.+)/is, '$2 $1'],
  [/\bcan['’]t\b|\bcannot\b/gi, 'can not'],
  [/\bwon['’]t\b/gi, 'will not'],
  [/n['’]t\b|\bnever\b/gi, ' not'],
  [/\brepo(s?)(?= |[.,]? *$)/gi, 'repository$1'],
];

interface Word {
  key: string;
  weight: 'light' | 'plain' | 'decisive';
}

export interface Statement {
  words: Word[];
  /** The keys of all but its light words, in order. */
  substance: string;
  decisive: string;
}

function wordReader(): (text: string) => Word[] {
  const [light, decisive] = [wordSet(LIGHT), wordSet(DECISIVE)];
  const unspaced = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}`;
  const piece = new RegExp(`[${unspaced}]|[^\\s，。、；：！（）「」${unspaced}]+`, 'gu');
  const character = new RegExp(`^[${unspaced}]`, 'u');
  const marks = /^["'“‘«(¡]+|(?<=[^.\s])["'”’»).,;:!]+$/gu;
  const prose = /^(?:[\p{sc=Latin}\p{sc=Cyrillic}]\p{Ll}*|\p{Lu}{3,})$/u;
  const known = new Map<string, Word>();

  function read(written: string): Word {
    const bare = written.replace(marks, '');
    const text = bare.replaceAll('`', '');
    const isCharacter = character.test(text);
    // Numbers, versions, names in code, flags, paths, signs, and the words of scripts whose negations are not listed.
    if (!isCharacter && !prose.test(text)) return { key: text, weight: 'decisive' };
    const key = isCharacter ? text : fold(text);
    if (light.has(key)) return { key, weight: 'light' };
    if (isCharacter) return { key, weight: DECISIVE_CHARACTER.test(key) ? 'decisive' : 'plain' };
    const isDecisive = key.length <= 3 || decisive.has(key);
    return { key: isDecisive || text !== bare ? key : stem(key), weight: isDecisive ? 'decisive' : 'plain' };
  }

  return (text) =>
    (text.match(piece) ?? []).map((written) => {
      if (!known.has(written)) known.set(written, read(written));
      return known.get(written) as Word;
    });
}

/** Gives a function that reads texts for `sayTheSame`. It keeps the words that it has met. */
export function statementReader(): (text: string) => Statement {
  const wordsOf = wordReader();
  return (text) => {
    const words = wordsOf(SAME_WORDS.reduce((all, [from, to]) => all.replace(from, to), text.normalize('NFC')));
    const keys = (counts: (word: Word) => boolean) => words.flatMap((word) => (counts(word) ? word.key : [])).join(' ');
    return {
      words: words.filter(({ key }) => !['a', 'an', 'the'].includes(key)),
      substance: keys(({ weight }) => weight !== 'light'),
      decisive: keys(({ weight }) => weight === 'decisive'),
    };
  };
}

function isPartOf(part: Word[], whole: Word[]): boolean {
  let found = 0;
  for (const { key } of whole) if (key === part[found]?.key) found++;
  return found === part.length;
}

/** Whether two texts differ only in light words, or one is the other with words added that decide nothing. */
export function sayTheSame(a: Statement, b: Statement): boolean {
  if (a.decisive !== b.decisive) return false;
  return a.substance === b.substance || isPartOf(a.words, b.words) || isPartOf(b.words, a.words);
}
