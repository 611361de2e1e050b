/** Two texts can be duplicates from this share of common words (Jaccard). */
const THRESHOLD = 0.75;

/** MinHash banding: a pair at the threshold meets in at least one band 9,998 times in 10,000. */
const BANDS = 32;
const ROWS = 5;
const BAND_NUMBERS = Array.from({ length: BANDS }, (_, band) => band);
const ENTRY_SIZE = 3;

/**
 * Thousands of texts that follow one template share bands without being duplicates. A full bucket takes no more of
 * them, and real duplicates still meet in the bands of their own words.
 */
const COMPARISONS_PER_BAND = 400_000;
const MIN_BUCKET_DEPTH = 4;

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
// Made on first use, since its Unicode classes would cost every command milliseconds.
let wordPattern: RegExp | undefined;

/** Scripts without spaces count in pairs of characters. */
function wordsOf(text: string): string[] {
  const lower = text.toLowerCase();
  if (/^[ -~\s]*$/.test(lower)) return lower.match(/[a-z\d]+/g) ?? [lower];
  wordPattern ??= new RegExp(String.raw`([${UNSPACED}]+)|[[\p{L}\p{N}\p{M}]--[${UNSPACED}]]+`, 'gv');
  const words = [...lower.normalize('NFKC').matchAll(wordPattern)].flatMap(([word, unspaced]) => {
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

/** Without a branch, which the processor could not predict. Both must be below 2^30. */
function lesser(a: number, b: number): number {
  return b + ((a - b) & ((a - b) >> 31));
}

function bandKey(words: Int32Array, band: number): number {
  let key = band;
  for (let row = 0; row < ROWS; row++) {
    const multiplier = MULTIPLIERS[band * ROWS + row] as number;
    let least = 0x3fffffff;
    for (let at = 0; at < words.length; at++) least = lesser(least, Math.imul(words[at] as number, multiplier) >>> 2);
    key = mix(key ^ least);
  }
  return key;
}

/** Both are sorted. Gives up as soon as too many words differ. */
function areSimilar(a: Int32Array, b: Int32Array): boolean {
  let spare = ((a.length + b.length) * (1 - THRESHOLD)) / (1 + THRESHOLD);
  let i = 0;
  let j = 0;
  while (i < a.length && j < b.length && spare >= 0) {
    const left = a[i] as number;
    const right = b[j] as number;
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
  /** A chained hash table over all bands. An entry is a key, the next entry (0 for none) and a leader. */
  readonly #heads: Int32Array;
  readonly #entries: Int32Array;
  #lastEntry = 0;
  #added = 0;

  constructor(capacity: number) {
    this.#depth = Math.max(MIN_BUCKET_DEPTH, COMPARISONS_PER_BAND / capacity);
    this.#heads = new Int32Array(2 * capacity * BANDS + 1);
    this.#entries = new Int32Array((capacity * BANDS + 1) * ENTRY_SIZE);
  }

  /** Returns the earlier item that this one duplicates. Without one, it starts a group. */
  add(item: Item, text: string, mayJoin: (leader: Item) => boolean): Item | undefined {
    const turn = ++this.#added;
    const words = new Int32Array([...new Set(wordsOf(text).map((word) => this.#idOf(word)))]).sort();
    const keys = BAND_NUMBERS.map((band) => bandKey(words, band));
    // Read ahead in one go, so that the cache misses overlap.
    const heads = keys.map((key) => this.#heads[this.#slot(key)] as number);
    const withRoom: number[] = [];
    for (let band = 0; band < BANDS; band++) {
      let depth = 0;
      for (let entry = heads[band] as number; entry > 0; entry = this.#entries[entry + 1] as number) {
        if (this.#entries[entry] !== keys[band]) continue;
        depth++;
        const leader = this.#leaders[this.#entries[entry + 2] as number];
        if (!leader || leader.comparedWith === turn) continue;
        leader.comparedWith = turn;
        if (areSimilar(words, leader.words) && mayJoin(leader.item)) return leader.item;
      }
      if (depth < this.#depth) withRoom.push(keys[band] as number);
    }
    for (const key of withRoom) this.#insert(key, this.#leaders.length);
    this.#leaders.push({ item, words, comparedWith: turn });
    return undefined;
  }

  #insert(key: number, leader: number): void {
    const slot = this.#slot(key);
    this.#lastEntry += ENTRY_SIZE;
    this.#entries[this.#lastEntry] = key;
    this.#entries[this.#lastEntry + 1] = this.#heads[slot] as number;
    this.#entries[this.#lastEntry + 2] = leader;
    this.#heads[slot] = this.#lastEntry;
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
