import type { Handlers } from '../../base/operations/handlers.ts';
import { scopedProject } from '../../base/projects/scope.ts';
import { SELECT_TURNS, type TurnRow, toTurn } from './rows.ts';
import { getSession } from './sessions.ts';

/** Leaves absent filters out of the text, so that SQLite can pick an index. */
function matching(columns: Record<string, string | undefined>): { where: string; values: string[] } {
  const given = Object.entries(columns).filter((entry): entry is [string, string] => entry[1] !== undefined);
  return {
    where: given.length > 0 ? `WHERE ${given.map(([column]) => `${column} = ?`).join(' AND ')}` : '',
    values: given.map(([, value]) => value),
  };
}

export const turnHandlers = {
  'turns.list': ({ host, sessionId, outcome, verification, limit, offset, project, all }, call) => {
    const { store } = call.mio;
    const { where, values } = matching({
      // A session is asked for by its id, from whichever folder.
      project_id: scopedProject(call, { project, all: all || sessionId !== undefined })?.id,
      session_id: sessionId,
      host,
      outcome,
      verification,
    });
    const page = `${SELECT_TURNS} ${where} ORDER BY started_at DESC, seq DESC LIMIT ? OFFSET ?`;
    return {
      turns: store.all<TurnRow>(page, ...values, limit, offset).map(toTurn),
      total: store.get<{ total: number }>(`SELECT count(*) AS total FROM turns ${where}`, ...values)?.total ?? 0,
    };
  },
  'sessions.get': ({ id }, { mio }) => getSession(mio.store, id),
} satisfies Handlers;
