// Whoever stores, changes or deletes a turn calls these inside the same `Store.write`.

import { type SpokenColumns, spokenIn, type TurnRow } from '../../agents/turns/rows.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import type { Spoken } from '../../contract/passages.ts';
import type { TurnStep } from '../../contract/turns.ts';
import { dropFixes, type FixSource, learnFixes } from '../fixes/learn.ts';
import { putEntry, removeEntry, shelfOf } from '../index/entries.ts';
import { forgetRecalls } from '../recall-log/log.ts';
import { unhearTurn } from '../rules/forget.ts';
import { queueForHearing } from '../rules/hear.ts';
import { type SaidTerms, saidTerms, stepLines, storedTerms } from '../terms/text.ts';
import { hasGap, type MissingTurn, noteGap, withoutRetelling } from './gaps.ts';

type StoredTurn = FixSource & SpokenColumns & Pick<TurnRow, 'seq' | 'origin' | 'undone' | 'steps'>;

/** Takes out of the turn's row what retells a missing turn. Answers what it then says, if that is less. */
function cutSpeech(store: Store, turn: StoredTurn): Spoken | undefined {
  const spoken = spokenIn(turn);
  const passages = withoutRetelling(store, turn.session_id, spoken.passages);
  const hostTitle = spoken.hostTitle && !hasGap(store, turn.session_id) ? spoken.hostTitle : null;
  if (passages.length === spoken.passages.length && hostTitle === spoken.hostTitle) return undefined;
  store.run(
    'UPDATE turns SET passages = ?, host_title = ? WHERE seq = ?',
    JSON.stringify(passages),
    hostTitle,
    turn.seq,
  );
  return { ...spoken, passages, hostTitle };
}

/** After a turn is inserted or updated, makes all that is derived from it. `said` is its `saidTerms`, if known. */
export function digestTurn({ store }: Mio, id: string, said?: SaidTerms): void {
  const turn = store.get<StoredTurn>(
    `SELECT seq, id, project_id, host, session_id, agent_id, origin, undone, branch, cwd, started_at, ended_at, steps,
       prompt, answer, host_title, passages FROM turns WHERE id = ?`,
    id,
  );
  if (!turn) return;
  const steps: TurnStep[] = JSON.parse(turn.steps);
  const cut = cutSpeech(store, turn);
  if (turn.origin === 'internal') removeEntry(store, 'turn', turn.seq);
  else {
    const { own, asides } = cut ? saidTerms(cut) : (said ?? saidTerms(spokenIn(turn)));
    putEntry(store, 'turn', turn.seq, shelfOf(turn.project_id), own + storedTerms(stepLines(steps)), asides);
  }
  if (turn.agent_id === null) queueForHearing(store, id, turn.started_at);
  if (turn.undone) dropFixes(store, id);
  else learnFixes(store, turn, steps);
}

/** After a turn has moved to another project. One from before a merge still has its first place in the index. */
export function reshelveTurn(mio: Mio, id: string): void {
  const entries = mio.store.all<{ project_id: string; shelf: string }>(
    `SELECT project_id, shelf FROM turns JOIN turn_terms USING (seq) WHERE turns.id = @id
     UNION SELECT project_id, shelf FROM fixes JOIN fix_terms USING (seq) WHERE turn_id = @id`,
    { id },
  );
  if (entries.some(({ project_id, shelf }) => shelf !== shelfOf(project_id))) digestTurn(mio, id);
}

/** For a turn that was forgotten or is kept out. */
export function leaveGap(mio: Mio, missing: MissingTurn): void {
  const { store } = mio;
  if (!noteGap(store, missing)) return;
  const sql = `SELECT id FROM turns WHERE session_id = ?
    AND (host_title IS NOT NULL OR instr(passages, '"summary"') OR instr(passages, '"report"'))`;
  for (const { id } of store.all<{ id: string }>(sql, missing.session_id))
    store.write('turns', () => digestTurn(mio, id));
}

/** Before a turn is deleted. Also drops the fixes and rules that quote it. */
export function unindexTurn(mio: Mio, id: string): void {
  const { store } = mio;
  const turn = store.get<{ seq: number }>('SELECT seq FROM turns WHERE id = ?', id);
  if (turn) removeEntry(store, 'turn', turn.seq);
  forgetRecalls(store, id);
  unhearTurn(mio, id);
  dropFixes(store, id);
}
