import { describeSession } from '../../agents/turns/sessions.ts';
import type { Call } from '../../base/operations/handlers.ts';
import type { Output, ParsedInput } from '../../contract/operations.ts';

/** Each keystroke waits for these, and for a description of each of their sessions. */
const BEST_TURNS = 40;

/** The sessions of the turns that a search finds, in the order of each one's best. */
export async function findSessions(call: Call, input: ParsedInput<'sessions.list'>): Promise<Output<'sessions.list'>> {
  const { query = '', branch, offset, limit, ...filter } = input;
  const { results } = await call.invoke('memory.search', {
    ...filter,
    query,
    types: ['turn'],
    prefix: !query.endsWith(' '),
    highlight: true,
    limit: BEST_TURNS,
  });
  const turns = results.filter((turn) => !branch || turn.branch === branch);
  const best = turns.filter(
    (turn, place) => turns.findIndex(({ sessionId }) => sessionId === turn.sessionId) === place,
  );
  const sessions = best.slice(offset, offset + limit).map(({ id, sessionId, content, highlights = [] }) => ({
    ...describeSession(call.mio.store, sessionId ?? ''),
    found: { turnId: id, excerpt: content, highlights },
  }));
  return { sessions, total: best.length };
}
