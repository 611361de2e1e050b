import type { TurnRow } from '../../agents/turns/rows.ts';
import type { Store } from '../../base/store/store.ts';
import type { SearchPage, SearchResult } from '../../contract/memory.ts';
import { objectionTo, rulesAgainst } from '../rules/corrections.ts';
import { isTiedTo } from './globs.ts';

/** Those of the results below a turn in which the user corrected it. */
function correctionsAmong(store: Store, result: SearchResult, below: SearchResult[]): SearchResult[] {
  const mayCorrect = ({ kind, sessionId }: SearchResult) => kind === 'rule' || sessionId === result.sessionId;
  if (result.type !== 'turn' || !below.some(mayCorrect)) return [];
  const turn = store.get<TurnRow>(
    'SELECT session_id, project_id, started_at, files FROM turns WHERE id = ?',
    result.id,
  );
  if (!turn) return [];
  const ids = [...rulesAgainst(store, turn, isTiedTo).map(({ id }) => id), objectionTo(store, turn)?.turn.id];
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
