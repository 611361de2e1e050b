import { type SpokenColumns, spokenIn, type TurnRow } from '../../agents/turns/rows.ts';
import { typedWords } from '../../agents/turns/typed.ts';
import type { Store } from '../../base/store/store.ts';
import { isoTime } from '../../base/system/text.ts';
import type { Evidence } from '../../contract/learning.ts';
import type { Force } from './words/instructions.ts';

export type Saying = {
  id: string;
  rule_id: string;
  project_id: string;
  turn_id: string;
  host: string;
  session_id: string;
  occasion: string;
  /** `cited` is what an agent picked out. */
  force: Force | 'cited';
  worded: string | null;
  dismissed: number;
  outlived: number;
  created_at: number;
  decisions: number;
  quote: string;
};

export type SpokenTurn = SpokenColumns &
  Pick<TurnRow, 'id' | 'host' | 'session_id' | 'agent_id' | 'origin' | 'started_at'> & { project_id: string };

/** Gives the `SpokenTurn`s in which a person may have typed; add to its WHERE. A script's prompt repeats by itself. */
export const SELECT_SPOKEN = `SELECT id, project_id, host, session_id, agent_id, origin, started_at, prompt, answer,
  host_title, passages FROM turns WHERE project_id IS NOT NULL AND agent_id IS NULL AND NOT undone AND NOT headless`;

export function messagesOf(turn: SpokenColumns & Pick<TurnRow, 'origin' | 'agent_id'>): string[] {
  return typedWords({ ...spokenIn(turn), origin: turn.origin, agentId: turn.agent_id });
}

/** The columns that a saying takes from its turn. */
export function sourceColumns({ id, project_id, host, session_id, started_at }: SpokenTurn) {
  return { turn_id: id, project_id, host, session_id, created_at: started_at, worded: null, dismissed: 0, outlived: 0 };
}

/** Oldest first. */
export function sayingsOf(store: Store, ruleId: string): Saying[] {
  return store.all<Saying>('SELECT * FROM sayings WHERE rule_id = ? ORDER BY created_at, id', ruleId);
}

function toEvidence({ quote, session_id, turn_id, host, created_at }: Saying): Evidence {
  return { quote, sessionId: session_id, turnId: turn_id, host, timestamp: isoTime(created_at) };
}

/** Where an agent cited a sentence that Mio had found too, it is shown once. */
export function evidenceOf(store: Store, ruleId: string): Evidence[] {
  const longestFirst = sayingsOf(store, ruleId).toSorted((left, right) => right.quote.length - left.quote.length);
  return longestFirst
    .filter(
      ({ turn_id, quote }, at) =>
        !longestFirst.slice(0, at).some((other) => other.turn_id === turn_id && other.quote.includes(quote)),
    )
    .sort((left, right) => left.created_at - right.created_at)
    .map(toEvidence);
}

/** In how many sessions the user said it. */
export function sessionsOf(store: Store, ruleId: string): number {
  return (
    store.get<{ n: number }>('SELECT count(DISTINCT session_id) AS n FROM sayings WHERE rule_id = ?', ruleId)?.n ?? 0
  );
}
