import type { Store } from '../../base/store/store.ts';
import type { RecordType } from '../../contract/memory.ts';
import { TABLES } from './filter.ts';

/** A record's place in the index: a term that no text can produce, so that a lookup can be confined to it. */
export function shelfOf(projectId: string | null, archived = false): string {
  return `_${archived ? 'archived' : 'current'}_${projectId?.replace(/[^a-z\d]/gi, '').toLowerCase() ?? 'none'}`;
}

const LENGTH_CLASSES = 8;

/** Ids rise, and their low bits give the record's rough length: a bare list of matching ids can then be ranked. */
function entryId(lastId: number, length: number): number {
  const lengthClass = Math.min(LENGTH_CLASSES - 1, Math.max(0, Math.round(Math.log2(length / 8))));
  return (Math.floor(lastId / LENGTH_CLASSES) + 1) * LENGTH_CLASSES + lengthClass;
}

/** By the remainder of an entry's id. */
export const ROUGH_LENGTHS = Array.from({ length: LENGTH_CLASSES }, (_, lengthClass) => 8 << lengthClass);

/** Stands between a record's own terms and those of a note's cues or a turn's asides. The full-text index reads it as a space. */
export const CUES_MARK = '|';

function termCount(terms: string): number {
  let count = 0;
  for (let at = terms.indexOf(' '); at >= 0; at = terms.indexOf(' ', at + 1)) count++;
  return count;
}

interface Entry {
  type: RecordType;
  seq: number;
  shelf: string;
  length: number;
  terms: string;
}

/** While `indexingTogether` runs, by type and `seq`. */
const postponed = new WeakMap<Store, Map<string, Entry>>();

function writeEntry(store: Store, { type, seq, shelf, length, terms }: Entry): void {
  const old = store.get<{ shelf: string; terms: string }>(`SELECT shelf, terms FROM ${type}_terms WHERE seq = ?`, seq);
  if (old?.shelf === shelf && old.terms === terms) return;
  const last = store.get<{ id: number | null }>(`SELECT max(id) AS id FROM ${type}_terms`)?.id ?? 0;
  if (old) removeEntry(store, type, seq);
  const id = entryId(last, length);
  store.run(`INSERT INTO ${type}_terms VALUES (?, ?, ?, ?, ?)`, id, seq, shelf, length, terms);
  store.run(`INSERT INTO ${type}_index (rowid, terms) VALUES (?, ?)`, BigInt(id), shelf + terms);
  store.run(
    `INSERT INTO search_totals VALUES (?, ?, 1, ?)
     ON CONFLICT DO UPDATE SET records = records + 1, length = length + excluded.length`,
    type,
    shelf,
    length,
  );
}

/** Puts a record in the index, in place of what it had there. `own` and `cued` come from `storedTerms`. */
export function putEntry(store: Store, type: RecordType, seq: number, shelf: string, own: string, cued = ''): void {
  // A turn is no less about its prompt for what was found along the way.
  const length = termCount(own) + (type === 'turn' ? 0 : termCount(cued));
  // A space on both sides of every term lets scoring use a plain substring search.
  const entry = { type, seq, shelf, length, terms: ` ${own}${cued && `${CUES_MARK} ${cued}`}` };
  const waiting = postponed.get(store);
  if (waiting) waiting.set(`${type} ${seq}`, entry);
  else writeEntry(store, entry);
}

/** A trigger takes the entry out of the full-text index and the totals. */
export function removeEntry(store: Store, type: RecordType, seq: number): void {
  postponed.get(store)?.delete(`${type} ${seq}`);
  store.run(`DELETE FROM ${type}_terms WHERE seq = ?`, seq);
}

/**
 * For `work` that stores many records and searches for none; call it inside a write. Their entries are written at its end,
 * since any statement with a trigger between two of them makes the full-text index write out a segment.
 */
export function indexingTogether<Result>(store: Store, work: () => Result): Result {
  const waiting = new Map<string, Entry>();
  postponed.set(store, waiting);
  let result: Result;
  try {
    result = work();
  } finally {
    postponed.delete(store);
  }
  for (const entry of waiting.values()) {
    // A fix may have gone with its turn.
    if (store.get(`SELECT 1 FROM ${TABLES[entry.type]} WHERE seq = ?`, entry.seq)) writeEntry(store, entry);
  }
  return result;
}
