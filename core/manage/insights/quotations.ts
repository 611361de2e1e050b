import { getTurn } from '../../agents/turns/rows.ts';
import type { Call } from '../../base/operations/handlers.ts';
import { type ProjectPlace, projectById } from '../../base/projects/identity.ts';
import type { Store } from '../../base/store/store.ts';
import { clipMessage, isoTime } from '../../base/system/text.ts';
import type { Quotation } from '../../contract/insight-fields.ts';
import type { SearchResult } from '../../contract/memory.ts';
import { say, type Unworded, verbatim } from '../../contract/message.ts';
import type { Input } from '../../contract/operations.ts';
import { type FixRow, SELECT_FIXES, toFix } from '../../memory/fixes/fixes.ts';
import { noteRow } from '../../memory/notes/rows.ts';

const QUOTED_CHARACTERS = 500;

function findRecord(store: Store, id: string): Omit<Unworded<Quotation>, 'id'> | undefined {
  const note = noteRow(store, id);
  if (note) {
    return {
      type: 'note',
      kind: note.kind,
      content: verbatim(note.content),
      host: note.host,
      timestamp: isoTime(note.created_at),
    };
  }
  const turn = getTurn(store, id);
  if (turn) {
    const content = verbatim(`${turn.title}: ${turn.answer}`);
    return { type: 'turn', kind: 'turn', content, host: turn.host, timestamp: turn.startedAt };
  }
  const row = store.get<FixRow>(`${SELECT_FIXES} WHERE id = ?`, id);
  if (!row) return undefined;
  const { command, summary, host, timestamp } = toFix(row);
  return {
    type: 'fix',
    kind: 'fix',
    content: say('{command} failed; then {summary}', { command, summary }),
    host,
    timestamp,
  };
}

/** Null once the record has been forgotten. */
export function quote(store: Store, id: string): Unworded<Quotation> | null {
  const record = findRecord(store, id);
  return record ? { id, ...record, content: clipMessage(record.content, QUOTED_CHARACTERS) } : null;
}

/** False for a name that an agent made up: it has no records, and other operations would refuse it. */
export function isKnownProject(store: Store, project: ProjectPlace): boolean {
  return project.root !== null || projectById(store, project.id) !== undefined;
}

/** Searches as the caller, so that the results count as recalled to it. */
export async function recallIn(
  call: Call,
  project: ProjectPlace | null,
  search: Omit<Input<'memory.search'>, 'project' | 'all'>,
): Promise<SearchResult[]> {
  const where = !project
    ? { all: true }
    : isKnownProject(call.mio.store, project)
      ? { project: project.root ?? project.id }
      : { scope: 'global' as const };
  return (await call.invoke('memory.search', { ...search, ...where })).results;
}
