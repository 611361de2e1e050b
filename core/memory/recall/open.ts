import { SELECT_TURNS, type TurnRow, toTurn } from '../../agents/turns/rows.ts';
import type { Call } from '../../base/operations/handlers.ts';
import type { Store } from '../../base/store/store.ts';
import { MioError } from '../../contract/errors.ts';
import type { OpenedRecord } from '../../contract/memory.ts';
import type { Unworded } from '../../contract/message.ts';
import { say } from '../../contract/message.ts';
import type { ParsedInput } from '../../contract/operations.ts';
import { editedFiles } from '../fixes/cure.ts';
import { type FixRow, SELECT_FIXES, toFix } from '../fixes/fixes.ts';
import { pitfallOf } from '../fixes/pitfalls.ts';
import { isRepositoryNote, noteRow, toNote } from '../notes/rows.ts';
import { followRepository } from '../repository-notes/follow.ts';
import { evidenceOf } from '../rules/sayings.ts';
import { changedEdits, changedMentions, projectRoots } from '../search/freshness.ts';

function openNote(store: Store, id: string): Unworded<OpenedRecord> | undefined {
  const row = noteRow(store, id);
  if (!row) return undefined;
  const supersedes = store.all<{ id: string }>('SELECT id FROM notes WHERE superseded_by = ?', id).map((old) => old.id);
  return {
    type: 'note',
    note: toNote(row),
    supersedes,
    evidence: evidenceOf(store, id),
    changedFiles: changedMentions(projectRoots(store, row.project_id), row),
  };
}

function openTurn(store: Store, id: string): Unworded<OpenedRecord> | undefined {
  const row = store.get<TurnRow>(`${SELECT_TURNS} WHERE id = ?`, id);
  if (!row) return undefined;
  const neighbour = (side: '<' | '>', order: 'ASC' | 'DESC') =>
    store.get<{ id: string }>(
      `SELECT id FROM turns WHERE session_id = @session_id AND agent_id IS @agent_id
       AND (started_at, seq) ${side} (@started_at, @seq) ORDER BY started_at ${order}, seq ${order} LIMIT 1`,
      row,
    )?.id ?? null;
  const turn = toTurn(row);
  const changedFiles = changedEdits(
    projectRoots(store, row.project_id),
    row.cwd,
    turn.files,
    row.ended_at ?? row.updated_at,
  );
  return { type: 'turn', turn, previous: neighbour('<', 'DESC'), next: neighbour('>', 'ASC'), changedFiles };
}

function openFix(store: Store, id: string): Unworded<OpenedRecord> | undefined {
  const row = store.get<FixRow>(`${SELECT_FIXES} WHERE id = ?`, id);
  if (!row) return undefined;
  const fix = toFix(row);
  const changedFiles = changedEdits(
    projectRoots(store, row.project_id),
    row.cwd,
    editedFiles(fix.steps),
    row.created_at,
  );
  return { type: 'fix', fix, pitfall: pitfallOf(store, row), changedFiles };
}

export async function openRecord(
  { id, offset, limit }: ParsedInput<'memory.get'>,
  call: Call,
): Promise<Unworded<OpenedRecord>> {
  const { store } = call.mio;
  const projectId = isRepositoryNote(id) && noteRow(store, id)?.project_id;
  if (projectId) followRepository(call.mio, { id: projectId, root: null });
  const record = openNote(store, id) ?? openTurn(store, id) ?? openFix(store, id);
  if (record) return record;
  try {
    const { turns } = await call.invoke('sessions.get', { id });
    const sessionId = turns[0]?.sessionId ?? id;
    return { type: 'session', sessionId, turns: turns.slice(offset, offset + limit), total: turns.length };
  } catch (error) {
    if (!(error instanceof MioError && error.code === 'not_found')) throw error;
    throw new MioError('not_found', say('There is no note, turn, fix or session {id}.', { id }));
  }
}
