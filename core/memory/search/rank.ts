// The second stage: BM25 on the candidates' stored terms, with a turn's surroundings and each record's standing.

import type { Period } from '../../base/dates/moment.ts';
import type { Store } from '../../base/store/store.ts';
import type { RecordType } from '../../contract/memory.ts';
import { type Corpus, inPeriodOf } from '../index/corpus.ts';
import { CUES_MARK } from '../index/entries.ts';
import { type Filter, TABLES, TIME_COLUMNS, within } from '../index/filter.ts';
import { mayContain } from '../index/postings.ts';
import { occurrences } from '../index/query.ts';
import { candidates, lengthNorm, rarity, saturate, type WeighedConcept, weigh } from '../index/retrieve.ts';
import { type Circumstances, circumstanceFactor, closeness } from './circumstances.ts';
import { bestPassage, type Mention, nearness } from './proximity.ts';
import { surroundingsOf } from './surroundings.ts';

export interface Hit {
  type: RecordType;
  seq: number;
  time: number;
  score: number;
  /** How well each of its pieces answers, for the best hits. */
  pieces?: number[];
}

export interface Entry extends Hit {
  id: number;
  terms: string;
  length: number;
  session: string | null;
  host: string | null;
  branch: string | null;
  /** A factor for the record's type and state. */
  standing: number;
}

interface Reading {
  entry: Entry;
  /** How often a concept's form occurs, scaled for the record's length. */
  own(concept: number, form: number): number;
  /** For words of the query that stand together. */
  nearness: number;
  /** The score of the record itself, and of its session. */
  local: number;
  session: number;
}

/** Candidates of each type. */
const POOL = { note: 50, turn: 100, fix: 25 };
const DEEP_POOL = { note: 1000, turn: 1000, fix: 1000 };

/** In characters, with its space. */
const TERM_SIZE = 7;

const STANDING = {
  note: '1.5 * iif(pinned, 1.25, 1) * (1 + 0.05 * min(reuse_count, 5))',
  fix: '1.2',
  turn: `CASE verification WHEN 'passed' THEN 1.1 WHEN 'failed' THEN 0.9 ELSE 1 END
         * iif(outcome IN ('aborted', 'failure'), 0.85, 1) * iif(undone OR origin IN ('schedule', 'program'), 0.6, 1)`,
} as const;

export function loadEntries(store: Store, type: RecordType, ids: number[]): Entry[] {
  return store.all<Entry>(
    `SELECT '${type}' AS type, e.id, seq, terms, length, r.${TIME_COLUMNS[type]} AS time, session_id AS session,
       host, branch, ${STANDING[type]} AS standing, 0 AS score
     FROM json_each(?) AS wanted CROSS JOIN ${type}_terms AS e ON e.id = wanted.value
     CROSS JOIN ${TABLES[type]} AS r USING (seq)`,
    JSON.stringify(ids),
  );
}

function bm25(concepts: WeighedConcept[], frequency: Reading['own']): number {
  let total = 0;
  concepts.forEach(({ forms }, concept) => {
    total += forms.reduce((best, { value }, form) => Math.max(best, value * saturate(frequency(concept, form))), 0);
  });
  return total;
}

function read(entry: Entry, concepts: WeighedConcept[], { averageLength }: Corpus): Reading {
  const norm = lengthNorm(entry.length, averageLength);
  const mark = entry.type === 'turn' ? entry.terms.indexOf(CUES_MARK) : -1;
  const ownEnd = mark < 0 ? entry.terms.length : mark;
  // A word in a turn's asides is weighed against all of the turn, and one in its prompt or answer against those alone.
  const asideNorm = lengthNorm(entry.length + (entry.terms.length - ownEnd) / TERM_SIZE, averageLength);
  const mentions: Mention[] = [];
  const frequencies = concepts.map(({ forms, joined }, concept) =>
    forms.map((form, index) => {
      const postings = form.postings[entry.type];
      if (!postings || !mayContain(postings, entry.id)) return 0;
      const places = occurrences(form, entry.terms);
      if (index === 0 && !joined && form.weight === 1) {
        for (const place of places) mentions.push({ place, concept, value: form.value });
      }
      return places.reduce((all, place) => all + 1 / (place < ownEnd ? norm : asideNorm), 0);
    }),
  );
  mentions.sort((left, right) => left.place - right.place);
  // A long answer covers many things, and one passage on the question is as good as a short record on it.
  for (const concept of bestPassage(mentions, entry.terms.length)) {
    const forms = frequencies[concept] ?? [];
    forms[0] = Math.max(1, forms[0] ?? 0);
  }
  const own = (concept: number, form: number) => frequencies[concept]?.[form] ?? 0;
  const score = bm25(concepts, own);
  // Until its surroundings are known, a record is its own session. So all types score on one scale.
  return { entry, own, nearness: nearness(mentions), local: score, session: score };
}

function addSurroundings(
  store: Store,
  readings: Reading[],
  concepts: WeighedConcept[],
  factor: (entry: Entry) => number,
): void {
  const bestFirst = () =>
    readings.sort((left, right) => right.local * factor(right.entry) - left.local * factor(left.entry));
  const { byEntry, sessionConcepts } = surroundingsOf(
    store,
    bestFirst().map(({ entry }) => entry),
    concepts,
  );
  for (const reading of readings) {
    const { own, entry } = reading;
    const around = byEntry.get(entry.id);
    if (!around) continue;
    reading.local = bm25(concepts, (concept, form) => own(concept, form) + around.nearby(concept, form));
    reading.session = bm25(sessionConcepts, (concept, form) =>
      Math.max(own(concept, form), around.session(concept, form)),
    );
  }
  // A session vouches for its best turn. Each further one gets less, or one session would fill the page.
  const taken = new Map<string | null, number>();
  for (const reading of bestFirst()) {
    const place = (taken.get(reading.entry.session) ?? 0) + 1;
    taken.set(reading.entry.session, place);
    reading.session /= place;
  }
}

/** A period counts like one more word of the question: the fewer records it holds, the more it says. */
function periodValue(store: Store, corpora: Corpus[], { from, to }: Period): number {
  let [inside, all] = [0, 0];
  for (const { type } of corpora) {
    const sql = `SELECT count(*) AS count FROM (SELECT 1 FROM ${TABLES[type]} WHERE ${TIME_COLUMNS[type]} BETWEEN ? AND ? LIMIT 50000)`;
    inside += store.get<{ count: number }>(sql, from, to)?.count ?? 0;
    all +=
      store.get<{ count: number }>('SELECT total(records) AS count FROM search_totals WHERE type = ?', type)?.count ??
      0;
  }
  return rarity(Math.min(inside, all), all);
}

function rankPool(
  store: Store,
  corpora: Corpus[],
  concepts: WeighedConcept[],
  filter: Filter,
  circumstances: Circumstances,
  pool: typeof POOL,
): Entry[] {
  const { period } = circumstances;
  const factor = circumstanceFactor(circumstances);
  const timeliness = period ? periodValue(store, corpora, period) : 0;
  const entries = corpora.flatMap((corpus) => {
    const count = pool[corpus.type];
    const ids = candidates(store, corpus, concepts, filter, count);
    if (period && ids.length === count) {
      // Better matches from other times must not crowd out the period that was asked for.
      const narrowed = within(filter, period);
      const part = inPeriodOf(store, corpus, narrowed);
      ids.push(...candidates(store, part, weigh(store, [part], concepts, narrowed), narrowed, count));
    }
    const readings = loadEntries(store, corpus.type, [...new Set(ids)]).map((entry) => read(entry, concepts, corpus));
    const factors = new Map(readings.map(({ entry }) => [entry, factor(entry) * entry.standing]));
    const factorOf = (entry: Entry) => factors.get(entry) ?? 1;
    if (corpus.type === 'turn') addSurroundings(store, readings, concepts, factorOf);
    for (const { entry, nearness, local, session } of readings) {
      const timely = period ? 2 * timeliness * closeness(entry.time, period) : 0;
      entry.score = (nearness + local + session + timely) * factorOf(entry);
    }
    return readings.map(({ entry }) => entry);
  });
  return entries.sort((left, right) => right.score - left.score || right.time - left.time || right.seq - left.seq);
}

/** The best records for a query, best first. Asking for more only adds to the end, so pages do not overlap. */
export function rank(
  store: Store,
  corpora: Corpus[],
  concepts: WeighedConcept[],
  filter: Filter,
  circumstances: Circumstances,
  wanted: number,
): Entry[] {
  const best = rankPool(store, corpora, concepts, filter, circumstances, POOL);
  if (best.length >= wanted || best.length < POOL.fix) return best;
  const taken = new Set(best.map(({ type, seq }) => `${type}${seq}`));
  const ceiling = best.at(-1)?.score ?? 0;
  const rest = rankPool(store, corpora, concepts, filter, circumstances, DEEP_POOL).filter(
    ({ type, seq }) => !taken.has(`${type}${seq}`),
  );
  return [...best, ...rest.map((entry) => ({ ...entry, score: Math.min(entry.score, ceiling) }))];
}
