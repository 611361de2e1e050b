import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import { DAY_MS } from '../../base/system/time.ts';
import type { SearchPage } from '../../contract/memory.ts';
import { corporaOf } from '../index/corpus.ts';
import { findPeriod, mayNameTime } from '../index/dates.ts';
import { conditions, type Filter, seesNotesOf, within } from '../index/filter.ts';
import { type Concept, parseQuery } from '../index/query.ts';
import type { Vector } from '../model/vector.ts';
import type { NoteRow } from '../notes/rows.ts';
import { isChatter } from '../terms/chatter.ts';
import { foreignFunctionTerms } from '../terms/languages.ts';
import { browse, countRecords } from './browse.ts';
import { highlights, matcherOf } from './excerpt.ts';
import { fuse } from './fuse.ts';
import { rank } from './rank.ts';
import { toResult } from './results.ts';
import { type OrderedHit, successorsFirst } from './succession.ts';
import { weighWithCorrections } from './typos.ts';
import { wordMatcher } from './word-match.ts';

export interface SearchRequest extends Filter {
  query: string;
  limit: number;
  offset?: number;
  /** The asker's branch, whose records rank a little higher. */
  branch?: string | null;
  /** The last word is still being typed. */
  prefix?: boolean;
  highlight?: boolean;
  count?: boolean;
  /** The query's meaning. Without it, words alone find. */
  vector?: Vector | undefined;
}

/** What is left of "what did we work on yesterday" is no subject. */
const NO_SUBJECT = /^(?:work|happen|chang|go|get|make|thing|session|[我们做了什么干的都在哪些事]+)$/;
const DATE_WORD_WEIGHT = 0.25;
/** "Do you remember what kind of ..." is rare in a coding history, and still not what is asked for. */
const CHATTER_WEIGHT = 0.5;

const FUNCTION_WORD_WEIGHT = 0.1;
/** Not an identifier, a path, a number or a hash. */
const PLAIN_WORD = /^(?:\p{L}[\p{Ll}'’-]*|\p{Lu}+s?)$/u;

function fainter(concept: Concept, factor: number): Concept {
  return { ...concept, forms: concept.forms.map((form) => ({ ...form, weight: form.weight * factor })) };
}

function withFaintFillers(concepts: Concept[], query: string): Concept[] {
  const functionTerms = foreignFunctionTerms(query);
  return concepts.map((concept) => {
    if (functionTerms.has(concept.term)) return fainter(concept, FUNCTION_WORD_WEIGHT);
    return isChatter(concept.term) ? fainter(concept, CHATTER_WEIGHT) : concept;
  });
}

function plainShare(concepts: Concept[]): number {
  const words = [...new Set(concepts.map(({ word }) => word))];
  return words.filter((word) => PLAIN_WORD.test(word)).length / words.length;
}

/** The words of a date say when, and only seldom stand in the record. */
function splitDate(concepts: Concept[], rest: string): { subject: Concept[]; date: Concept[] } {
  const terms = new Set(parseQuery(rest).map(({ term }) => term));
  return {
    subject: concepts.filter(({ term }) => terms.has(term)),
    date: concepts.filter(({ term }) => !terms.has(term)).map((concept) => fainter(concept, DATE_WORD_WEIGHT)),
  };
}

/** In a project that has rested for a year, "in May" is the last May that it saw. */
function lastActive(store: Store, { projectId, scope }: Filter, now: number): number {
  const [newest] = browse(store, { projectId, scope }, 1);
  return Math.min(now, (newest?.time ?? now) + 31 * DAY_MS);
}

function find(
  { store, machine }: Mio,
  request: SearchRequest,
  count: number,
): { hits: OrderedHit[]; concepts: Concept[] } {
  const { query, prefix, branch } = request;
  const now = machine.now();
  let concepts = parseQuery(query, prefix);
  if (concepts.every(({ joined }) => joined)) return { hits: browse(store, request, count, query.trim()), concepts };
  const dated = mayNameTime(query) ? findPeriod(query, now, lastActive(store, request, now)) : undefined;
  if (dated) {
    const { subject, date } = splitDate(concepts, query.replace(dated.words, ' '));
    if (subject.every(({ joined, term }) => joined || NO_SUBJECT.test(term))) {
      const hits = browse(store, within(request, dated.period), count);
      if (hits.length > 0) return { hits, concepts: [] };
    }
    concepts = [...subject, ...date];
  }
  const corpora = corporaOf(store, request);
  const weighed = weighWithCorrections(store, corpora, withFaintFillers(concepts, query), request);
  const circumstances = { now, branch, period: dated?.period, text: query };
  const words = concepts.filter(({ joined }) => !joined);
  const plainness = request.vector ? plainShare(words) : 0;
  const entries = fuse(store, rank(store, corpora, weighed, request, circumstances, count), {
    corpora,
    filter: request,
    circumstances,
    matchWords: wordMatcher(weighed, words.length),
    vector: plainness > 0 ? request.vector : undefined,
    plainness,
  });
  const unfiltered = conditions('note', { ...request, unseen: [] }).length === 0 && !request.archived && !request.scope;
  const admits = (note: NoteRow) =>
    unfiltered &&
    !request.unseen?.includes(note.id) &&
    note.archived_at === null &&
    seesNotesOf(request, note.project_id);
  return { hits: successorsFirst(store, entries, count, admits), concepts: weighed };
}

/** The one search behind every door. Reads only. */
export function search(mio: Mio, request: SearchRequest): SearchPage {
  const { store } = mio;
  const { offset = 0, limit } = request;
  const end = offset + limit;
  // One snapshot for all the lookups, which also spares each of them taking the read lock.
  return store.db.transaction(() => {
    const { hits, concepts } = find(mio, request, end + 1);
    const match = matcherOf(concepts);
    const results = hits.slice(offset, end).flatMap((hit, at) => {
      const result = toResult(store, hit, match, offset + at);
      if (!result) return [];
      if (hit.outdatedBy) result.outdatedBy = hit.outdatedBy;
      if (request.highlight) result.highlights = highlights(result.content, match);
      return [result];
    });
    const counted = request.count && !request.query.trim() && { total: countRecords(store, request) };
    return { results, next: hits.length > end ? end : null, ...counted };
  })();
}
