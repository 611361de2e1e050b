import { setImmediate as breathe } from 'node:timers/promises';
import type { Call } from '../../base/operations/handlers.ts';
import { IN_PROJECT_OR_GLOBAL, PROJECT_NAME } from '../../base/projects/sql.ts';
import type { Store } from '../../base/store/store.ts';
import { clip, isoTime, plural } from '../../base/system/text.ts';
import type { MemoryAnalysis, NoteExcerpt } from '../../contract/insight-memory.ts';
import { covers } from '../../memory/notes/merge.ts';
import { IS_CURRENT, IS_OWN, type NoteRow } from '../../memory/notes/rows.ts';
import { countBy, type NamedScope, spanOf } from './rows.ts';
import { SimilarTexts } from './similar-texts.ts';
import { type Statement, sayTheSame, statementReader } from './statement.ts';

const SHORTEST_USEFUL = 20;
const EXCERPT_CHARACTERS = 200;
const SHOWN_PER_GROUP = 20;

/** The runtime also runs this, and must go on answering meanwhile. */
const NOTES_BETWEEN_PAUSES = 1000;

export type CurrentNote = Pick<NoteRow, 'id' | 'project_id' | 'project' | 'kind' | 'content' | 'pinned' | 'created_at'>;

/** The best one to keep comes first. */
function currentNotes(store: Store, project: NamedScope): CurrentNote[] {
  return store.all(
    `SELECT id, project_id, ${PROJECT_NAME}, kind, content, pinned, created_at FROM notes
     WHERE ${IN_PROJECT_OR_GLOBAL} AND ${IS_CURRENT} AND ${IS_OWN}
     ORDER BY project_id IS NULL DESC, pinned DESC, reuse_count DESC, created_at DESC, seq DESC`,
    spanOf(project),
  );
}

/** A Chinese character says about as much as three letters. */
export function isTooShort({ content }: CurrentNote): boolean {
  return content.length < SHORTEST_USEFUL && content.replace(/\p{sc=Han}/gu, '...').length < SHORTEST_USEFUL;
}

async function groupNotes(notes: CurrentNote[], signal: AbortSignal): Promise<CurrentNote[][]> {
  const texts = new SimilarTexts<CurrentNote>(notes.length);
  const groups = new Map<CurrentNote, CurrentNote[]>();
  const read = statementReader();
  const statements = new Map<CurrentNote, Statement>();
  function statementOf(note: CurrentNote): Statement {
    if (!statements.has(note)) statements.set(note, read(note.content));
    return statements.get(note) as Statement;
  }
  for (const [at, note] of notes.entries()) {
    if (at % NOTES_BETWEEN_PAUSES === 0) await breathe(undefined, { signal });
    const keeper = texts.add(
      note,
      note.content,
      (leader) => covers(leader, note) && sayTheSame(statementOf(leader), statementOf(note)),
    );
    if (!keeper) continue;
    if (!groups.has(keeper)) groups.set(keeper, [keeper]);
    groups.get(keeper)?.push(note);
  }
  return [...groups.values()].sort((a, b) => b.length - a.length);
}

const lastFound = new WeakMap<Store, { state: string; groups: CurrentNote[][] }>();

/** A project's current notes and their duplicates, the largest group first. Pages ask again at every turn. */
export async function surveyNotes(
  { mio, signal }: Call,
  project: NamedScope,
): Promise<{ notes: CurrentNote[]; groups: CurrentNote[][] }> {
  const { store } = mio;
  const state = JSON.stringify([
    project?.id,
    store.all("SELECT * FROM revisions WHERE topic IN ('memory', 'projects')"),
  ]);
  const notes = currentNotes(store, project);
  const known = lastFound.get(store);
  const groups = known?.state === state ? known.groups : await groupNotes(notes, signal);
  lastFound.set(store, { state, groups });
  return { notes, groups };
}

function toExcerpt({ id, created_at, kind, content, project, pinned }: CurrentNote, whole = false): NoteExcerpt {
  const text = whole ? content : clip(content, EXCERPT_CHARACTERS);
  return { id, timestamp: isoTime(created_at), kind, content: text, project, ...(pinned ? { pinned: true } : {}) };
}

export async function analyzeMemory(
  call: Call,
  project: NamedScope,
  { limit, whole }: { limit: number; whole?: boolean | undefined },
): Promise<MemoryAnalysis> {
  const { notes, groups } = await surveyNotes(call, project);
  const short = notes.filter(isTooShort);
  const global = notes.filter(({ project_id }) => project_id === null).length;
  const archived = call.mio.store.get<{ count: number }>(
    `SELECT count(*) AS count FROM notes WHERE ${IN_PROJECT_OR_GLOBAL} AND archived_at IS NOT NULL`,
    spanOf(project),
  );
  const suggestions = [
    ...(groups.length > 0 ? [`Merge ${plural(groups.length, 'group')} of duplicates: "mio memory merge ID...".`] : []),
    ...(short.length > 0 ? [`Expand or archive ${plural(short.length, 'note')} too short to be of use.`] : []),
  ];
  return {
    project: project?.name ?? null,
    total: notes.length,
    archived: archived?.count ?? 0,
    layers: { project: notes.length - global, global },
    byKind: countBy(notes, ({ kind }) => kind),
    issues: { lowQuality: short.length, duplicateGroups: groups.length, duplicatesSkipped: false },
    duplicates: groups.slice(0, limit).map((group) => ({
      size: group.length,
      ids: group.map(({ id }) => id),
      records: group.slice(0, SHOWN_PER_GROUP).map((note) => toExcerpt(note, whole)),
    })),
    lowQuality: short.slice(0, limit).map((note) => ({ ...toExcerpt(note), issues: ['content too short'] })),
    suggestions,
  };
}
