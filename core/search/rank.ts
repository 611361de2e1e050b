// The second stage: BM25 on the candidates' stored terms, with a turn's surroundings and each record's standing.
import { HOST_LABELS } from '../contract/host-names.ts';
import type { RecordType } from '../contract/memory.ts';
import type { Store } from '../store/store.ts';
import { type Corpus, corporaOf } from './corpus.ts';
import type { Period } from './dates.ts';
import { type Filter, TABLES, TIME_COLUMNS } from './filter.ts';
import { type Concept, occurrences } from './query.ts';
import { candidates, lengthNorm, saturate, type WeighedConcept, weigh } from './retrieve.ts';
import { type Surroundings, surroundingsOf } from './surroundings.ts';

export interface Hit {
  type: RecordType;
  seq: number;
  time: number;
  score: number;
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

export interface Circumstances {
  now: number;
  /** The asker's branch. */
  branch?: string | null;
  /** The time that the question names. */
  period?: Period;
  /** The question as typed, which may name a host or a branch. */
  text?: string;
}

const CANDIDATES = 150;
const DAY = 86_400_000;
/** In characters of stored terms: about three words. */
const NEAR = 24;
const NEARNESS_WEIGHT = 0.25;
const SESSION_WEIGHT = 1;

const STANDING = {
  note: `1.5 * iif(pinned, 1.25, 1) * (1 + 0.05 * min(reuse_count, 5))`,
  fix: '1.2',
  turn: `CASE verification WHEN 'passed' THEN 1.1 WHEN 'failed' THEN 0.9 ELSE 1 END
         * iif(outcome IN ('aborted', 'failure'), 0.85, 1)`,
} as const;

function loadEntries(store: Store, type: RecordType, ids: number[]): Entry[] {
  return store.all<Entry>(
    `SELECT '${type}' AS type, e.id, seq, terms, length, r.${TIME_COLUMNS[type]} AS time, session_id AS session,
       host, branch, ${STANDING[type]} AS standing, 0 AS score
     FROM json_each(?) AS wanted CROSS JOIN ${type}_terms AS e ON e.id = wanted.value
     CROSS JOIN ${TABLES[type]} AS r USING (seq)`,
    JSON.stringify(ids),
  );
}

interface Reading {
  entry: Entry;
  /** By concept and form: occurrences, scaled for the record's length. */
  frequencies: number[][];
  /** The reward for words that stand together as they do in the query. */
  nearness: number;
}

function read(entry: Entry, concepts: WeighedConcept[], { averageLength }: Corpus): Reading {
  const norm = lengthNorm(entry.length, averageLength);
  let nearness = 0;
  let before = { places: [] as number[], value: 0 };
  const frequencies = concepts.map(({ forms, joined }) =>
    forms.map((form, index) => {
      const places = form.count > 0 ? occurrences(form, entry.terms) : [];
      if (index === 0 && !joined && form.weight === 1) {
        const near = places.some((place) => before.places.some((other) => Math.abs(place - other) <= NEAR));
        if (near) nearness += NEARNESS_WEIGHT * Math.min(form.value, before.value);
        before = { places, value: form.value };
      }
      return places.length / norm;
    }),
  );
  return { entry, frequencies, nearness };
}

function bm25(concepts: WeighedConcept[], frequency: (concept: number, form: number) => number): number {
  let total = 0;
  concepts.forEach(({ forms }, concept) => {
    total += forms.reduce((best, { value }, form) => Math.max(best, value * saturate(frequency(concept, form))), 0);
  });
  return total;
}

/** A record without surroundings is its own session, so that all types score on one scale. */
function relevance({ frequencies, nearness }: Reading, concepts: WeighedConcept[], around?: Surroundings): number {
  const own = (concept: number, form: number) => frequencies[concept]?.[form] ?? 0;
  if (!around) return nearness + (1 + SESSION_WEIGHT) * bm25(concepts, own);
  const local = bm25(concepts, (concept, form) => own(concept, form) + around.nearby(concept, form));
  const session = bm25(concepts, (concept, form) => Math.max(own(concept, form), around.session(concept, form)));
  return nearness + local + SESSION_WEIGHT * session;
}

/** People misremember dates, so the lift fades outside the period instead of ending. */
function periodFactor(time: number, { from, to }: Period): number {
  const distance = Math.max(0, from - time, time - to);
  return 1 + 0.5 ** (distance / Math.min(7 * DAY, Math.max(2 * DAY, (to - from) / 4)));
}

function circumstanceFactor({ now, branch, period, text = '' }: Circumstances): (entry: Entry) => number {
  const words = new Set(text.toLowerCase().split(/[\s,;:?!"'`()]+/));
  const hosts = Object.keys(HOST_LABELS).filter((host) => words.has(host) || words.has(host.split('-')[0] ?? ''));
  return (entry) =>
    (period ? periodFactor(entry.time, period) : 1 + 0.1 * 0.5 ** (Math.max(0, now - entry.time) / (30 * DAY))) *
    (entry.branch && words.has(entry.branch.toLowerCase()) ? 1.25 : 1) *
    (branch && entry.branch === branch ? 1.1 : 1) *
    (entry.host && hosts.includes(entry.host) ? 1.25 : 1);
}

function candidateIds(
  store: Store,
  corpus: Corpus,
  concepts: WeighedConcept[],
  filter: Filter,
  wanted: number,
  period?: Period,
): number[] {
  const ids = candidates(store, corpus, concepts, filter, wanted);
  if (!period || ids.length < wanted) return ids;
  // Better matches from other times must not crowd out the period that was asked for.
  const since = Math.max(period.from, filter.since ?? 0);
  const within = { ...filter, since, until: Math.min(period.to, filter.until ?? period.to) };
  return [...new Set([...ids, ...candidates(store, corpus, weigh(store, [corpus], concepts, within), within, wanted)])];
}

export interface Ranking {
  /** Best first. */
  entries: Entry[];
  concepts: WeighedConcept[];
  /** How many records were searched. */
  records: number;
}

export function rank(
  store: Store,
  query: Concept[],
  filter: Filter,
  circumstances: Circumstances,
  wanted = 0,
): Ranking {
  const corpora = corporaOf(store, filter);
  const concepts = weigh(store, corpora, query, filter);
  const factor = circumstanceFactor(circumstances);
  const entries = corpora.flatMap((corpus) => {
    const ids = candidateIds(store, corpus, concepts, filter, Math.max(CANDIDATES, wanted), circumstances.period);
    const readings = loadEntries(store, corpus.type, ids).map((entry) => read(entry, concepts, corpus));
    for (const reading of readings) reading.entry.score = relevance(reading, concepts) * factor(reading.entry);
    if (corpus.type === 'turn') {
      const bestFirst = readings.map(({ entry }) => entry).sort((left, right) => right.score - left.score);
      const surroundings = surroundingsOf(store, bestFirst, concepts);
      for (const reading of readings) {
        const around = surroundings.get(reading.entry.id);
        if (around) reading.entry.score = relevance(reading, concepts, around) * factor(reading.entry);
      }
    }
    return readings.map(({ entry }) => ({ ...entry, score: entry.score * entry.standing }));
  });
  entries.sort((left, right) => right.score - left.score || right.time - left.time || right.seq - left.seq);
  return { entries, concepts, records: corpora.reduce((all, corpus) => all + corpus.records, 0) };
}
