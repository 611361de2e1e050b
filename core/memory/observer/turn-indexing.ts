// Whoever stores, changes or deletes a turn calls these inside the same `Store.write`.

import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import type { TurnStep } from '../../contract/turns.ts';
import { dropFixes, type FixSource, learnFixes } from '../fixes/learn.ts';
import { putEntry, removeEntry, shelfOf } from '../index/entries.ts';
import { forgetRecalls } from '../recall-log/log.ts';
import { saidTerms, stepLines, storedTerms } from '../terms/text.ts';

type StoredTurn = FixSource & { seq: number; prompt: string; answer: string; steps: string };

function indexTurn(store: Store, turn: StoredTurn, steps: TurnStep[], said = saidTerms(turn)): void {
  putEntry(store, 'turn', turn.seq, shelfOf(turn.project_id), said + storedTerms(stepLines(steps)));
}

/** After a turn is inserted or updated, makes all that is derived from it. `said` is its `saidTerms`, if known. */
export function digestTurn({ store }: Mio, id: string, said?: string): void {
  const turn = store.get<StoredTurn>(
    `SELECT seq, id, project_id, host, session_id, agent_id, branch, cwd, started_at, ended_at, prompt, answer, steps
     FROM turns WHERE id = ?`,
    id,
  );
  if (!turn) return;
  const steps: TurnStep[] = JSON.parse(turn.steps);
  indexTurn(store, turn, steps, said);
  learnFixes(store, turn, steps);
}

/** Before a turn is deleted. Also drops the fixes that quote it. */
export function unindexTurn({ store }: Mio, id: string): void {
  const turn = store.get<{ seq: number }>('SELECT seq FROM turns WHERE id = ?', id);
  if (turn) removeEntry(store, 'turn', turn.seq);
  forgetRecalls(store, id);
  dropFixes(store, id);
}
