import type { TurnRow } from '../../agents/turns/rows.ts';
import type { Store } from '../../base/store/store.ts';
import type { SearchPage, SearchResult } from '../../contract/memory.ts';
import { nextTurn, objectionIn, rulesAgainst } from '../rules/corrections.ts';
import { isTiedTo } from './globs.ts';

/** Those of the results below a turn in which the user corrected it. */
function correctionsAmong(store: Store, result: SearchResult, below: SearchResult[]): SearchResult[] {
  const hasRule = below.some(({ kind }) => kind === 'rule');
  const hasSameSession = below.some(({ sessionId }) => sessionId === result.sessionId);
  if (result.type !== 'turn' || !(hasRule || hasSameSession)) return [];
  const turn = store.get<TurnRow>(
    'SELECT session_id, project_id, started_at, files FROM turns WHERE id = ?',
    result.id,
  );
  if (!turn) return [];
  const ids = hasRule ? rulesAgainst(store, turn, isTiedTo).map(({ id }) => id) : [];
  const next = hasSameSession ? nextTurn(store, turn) : undefined;
  if (next && below.some(({ id }) => id === next.id) && objectionIn(next)) ids.push(next.id);
  return below.filter(({ id }) => ids.includes(id));
}

/** Within a page, a correction goes before the turn that it corrected. The scores stay in their places, and so keep falling. */
export function correctionsFirst(store: Store, page: SearchPage): SearchPage {
  const { results } = page;
  const ordered = new Set(
    results.flatMap((result, at) => [...correctionsAmong(store, result, results.slice(at + 1)), result]),
  );
  return { ...page, results: [...ordered].map((result, at) => ({ ...result, score: results[at]?.score ?? 0 })) };
}
