import type { Item } from './items.ts';
import { lineBytes } from './wrap.ts';

/** A record, which a session is told only once, or a line that stands for none. */
export type Entry = Item | string;

export interface Section {
  /** The most important first. */
  entries: Entry[];
  /** The bytes that it may take before the sections after it have had theirs. Default: all. */
  share?: number;
  /** Its lines already count as heard, so it takes its share before any other. */
  isOwed?: boolean;
  /** The sections before it leave room for its shortest entry. */
  isEssential?: boolean;
}

export const lineOf = (entry: Entry): string => (typeof entry === 'string' ? entry : entry.line);

function keptFor(later: Section[]): number {
  return later
    .filter(({ isEssential, entries }) => isEssential && entries.length > 0)
    .reduce((sum, { entries }) => sum + Math.min(...entries.map((entry) => lineBytes(lineOf(entry)))), 0);
}

/** The whole entries that fit, in the order given. Each section takes its share, and then they take what is left in turn. */
export function fitSections(sections: Section[], bytes: number, told: ReadonlySet<string>): Entry[] {
  const ids = new Set(told);
  const chosen = new Set<Entry>();
  let room = bytes;
  function take(entries: Entry[], share = room): void {
    const floor = Math.max(0, room - share);
    for (const entry of entries) {
      const size = lineBytes(lineOf(entry));
      if (chosen.has(entry) || room - size < floor || (typeof entry !== 'string' && ids.has(entry.id))) continue;
      if (typeof entry !== 'string') ids.add(entry.id);
      chosen.add(entry);
      room -= size;
    }
  }
  const owed = sections.filter(({ isOwed }) => isOwed);
  const others = sections.filter(({ isOwed }) => !isOwed);
  for (const { entries, share } of owed) take(entries, share);
  for (const [at, { entries, share = room }] of others.entries()) {
    take(entries, Math.min(share, room - keptFor(others.slice(at + 1))));
  }
  for (const { entries } of others) take(entries);
  return sections.flatMap(({ entries }) => entries.filter((entry) => chosen.delete(entry)));
}
