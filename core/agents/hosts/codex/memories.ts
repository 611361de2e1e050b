import { basename, isAbsolute } from 'node:path';
import { factsIn } from '../../../base/markdown/facts.ts';
import { type HostFact, listedFacts, type MemoryReader } from '../../adapter/memories.ts';

/** The other sections list sessions and keywords for Codex's own search. */
const LESSONS = /^(?:user (?:profile|preferences)|general tips|reusable knowledge|failures\b)/i;
const TASK_MARKS = /(?: *\[Task \d+\])+$/;

function lessonsIn(markdown: string, folder: string | null): HostFact[] {
  return factsIn(markdown)
    .filter(({ headings }) => headings.some((heading) => LESSONS.test(heading)))
    .map(({ text }) => ({ content: text.replace(TASK_MARKS, ''), folder }));
}

/** `/code/shop-admin` does not name `/code/shop`. */
function namesFolder(place: string, folder: string): boolean {
  const sequels = place.split(folder).slice(1);
  return sequels.some((sequel) => !/^\.?[\p{L}\p{N}_-]/u.test(sequel));
}

/** A model writes `cwd`, and may describe the place instead of naming it. */
function groupFacts(group: string, knownFolders: string[]): HostFact[] {
  const place = /^applies_to:.*?\bcwd=([^;\n]*)/m.exec(group)?.[1]?.replaceAll('`', '').trim() ?? '';
  const named = knownFolders.filter((folder) => namesFolder(place, folder) || place === basename(folder));
  const longest = named.sort((left, right) => right.length - left.length)[0];
  const isOnePath = isAbsolute(place) && !/,| (?:and|or) |\*| \(/.test(place);
  const folder = isOnePath ? place : (longest ?? null);
  // What holds for folders that Mio cannot tell must not reach every project: they may be excluded.
  return folder === null && /[\\/]/.test(place) ? [] : lessonsIn(group, folder);
}

export const readMemory: MemoryReader = ({ path, text, knownFolders }) => {
  if (basename(path) === 'memory_summary.md') return lessonsIn(text, null);
  if (basename(path) !== 'MEMORY.md') return listedFacts(text, null);
  return text.split(/^(?=# Task Group\b)/m).flatMap((group) => groupFacts(group, knownFolders));
};
