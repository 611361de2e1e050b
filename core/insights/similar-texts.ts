/** Two texts are duplicates from this share of common words (Jaccard). */
const THRESHOLD = 0.75;

/** MinHash banding: a pair at the threshold meets in at least one band 9,998 times in 10,000. */
const BANDS = 32;
const ROWS = 5;

/** Bounds the work when thousands of texts follow one template, and so share bands without being duplicates. */
const COMPARISONS_PER_BAND = 1_000_000;
const MIN_BUCKET_DEPTH = 8;

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
const WORD = new RegExp(String.raw`([${UNSPACED}]+)|[[\p{L}\p{N}\p{M}]--[${UNSPACED}]]+`, 'gv');

/** Scripts without spaces count in pairs of characters. */
function wordsOf(text: string): string[] {
  const lower = text.toLowerCase();
  if (/^[ -~\s]*$/.test(lower)) return lower.match(/[a-z\d]+/g) ?? [lower];
  const words = [...lower.normalize('NFKC').matchAll(WORD)].flatMap(([word, unspaced]) => {
    const characters = [...(unspaced ?? '')];
    return characters.length < 2 ? word : characters.slice(1).map((character, at) => characters[at] + character);
  });
  return words.length > 0 ? words : [lower];
}

function mix(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x7feb352d);
  const twice = Math.imul(once ^ (once >>> 15), 0x846ca68b);
  return twice ^ (twice >>> 16);
}

const MULTIPLIERS = Int32Array.from({ length: BANDS * ROWS }, (_, at) => mix(at + 1) | 1);

function bandKey(words: Int32Array, band: number): number {
  let key = band;
  for (let row = 0; row < ROWS; row++) {
    const multiplier = MULTIPLIERS[band * ROWS + row] as number;
    let least = 0x7fffffff;
    for (let at = 0; at < words.length; at++) least = Math.min(least, Math.imul(words[at] as number, multiplier));
    key = mix(key ^ least);
  }
  return key;
}

/** Both are sorted. Gives up as soon as too many words differ. */
function areSimilar(a: Int32Array, b: Int32Array): boolean {
  let spare = ((a.length + b.length) * (1 - THRESHOLD)) / (1 + THRESHOLD);
  let [i, j] = [0, 0];
  while (i < a.length && j < b.length && spare >= 0) {
    const [left, right] = [a[i] as number, b[j] as number];
    if (left <= right) i++;
    if (left >= right) j++;
    if (left !== right) spare--;
  }
  return spare >= a.length - i + b.length - j;
}

/**
 * Sorts texts into groups in one pass. Each member is compared with its group's first text itself, so a chain of
 * small differences never joins two texts that have little in common.
 */
export class SimilarTexts<Item> {
  readonly #wordIds = new Map<string, number>();
  readonly #leaders: { item: Item; words: Int32Array; comparedWith: number }[] = [];
  readonly #depth: number;
  /** A chained hash table over all bands. An entry is `leader * BANDS + band + 1`, and 0 ends a chain. */
  readonly #heads: Int32Array;
  readonly #next: Int32Array;
  readonly #keys: Int32Array;
  #added = 0;

  constructor(capacity: number) {
    this.#depth = Math.max(MIN_BUCKET_DEPTH, COMPARISONS_PER_BAND / capacity);
    this.#heads = new Int32Array(capacity * BANDS + 1);
    this.#next = new Int32Array(capacity * BANDS + 1);
    this.#keys = new Int32Array(capacity * BANDS + 1);
  }

  /** Returns the earlier item that this one duplicates. Without one, it starts a group. */
  add(item: Item, text: string, mayJoin: (leader: Item) => boolean): Item | undefined {
    const turn = ++this.#added;
    const words = new Int32Array([...new Set(wordsOf(text))].map((word) => this.#idOf(word))).sort();
    const firstEntry = this.#leaders.length * BANDS + 1;
    for (let band = 0; band < BANDS; band++) {
      const key = bandKey(words, band);
      this.#keys[firstEntry + band] = key;
      let entry = this.#heads[this.#slot(key)] as number;
      for (let depth = 0; entry > 0 && depth < this.#depth; depth++, entry = this.#next[entry] as number) {
        const leader = this.#keys[entry] === key && this.#leaders[Math.floor((entry - 1) / BANDS)];
        if (!leader || leader.comparedWith === turn) continue;
        leader.comparedWith = turn;
        if (areSimilar(words, leader.words) && mayJoin(leader.item)) return leader.item;
      }
    }
    this.#leaders.push({ item, words, comparedWith: turn });
    for (let entry = firstEntry; entry < firstEntry + BANDS; entry++) {
      const slot = this.#slot(this.#keys[entry] as number);
      this.#next[entry] = this.#heads[slot] as number;
      this.#heads[slot] = entry;
    }
    return undefined;
  }

  #slot(key: number): number {
    return (key >>> 1) % this.#heads.length;
  }

  #idOf(word: string): number {
    let id = this.#wordIds.get(word);
    if (id === undefined) {
      id = mix(this.#wordIds.size + 1);
      this.#wordIds.set(word, id);
    }
    return id;
  }
}
