import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import { clip, clipMessage, isoTime, oneLine } from '../../base/system/text.ts';
import type { EventType } from '../../contract/events.ts';
import { decoded, encoded, type Message, say, type Unworded } from '../../contract/message.ts';
import type { Goal } from '../../contract/wakes.ts';
import { recordEvent } from '../events/record-event.ts';
import { deleteHistoryIn, type History } from '../sessions/history.ts';

export interface GoalRow {
  id: string;
  host: string;
  session_id: string;
  project_id: string | null;
  objective: string;
  check_command: string | null;
  turns: number;
  max_turns: number;
  status: Goal['status'];
  reason: string | null;
  created_at: number;
  updated_at: number;
}

/** A condition on `goals`: those that are active or can be resumed. */
export const UNFINISHED = "status NOT IN ('complete', 'stopped')";

const ANNOUNCED_AS: Partial<Record<Goal['status'], EventType>> = {
  complete: 'succeeded',
  blocked: 'failed',
  exhausted: 'failed',
};

export function toGoal(row: GoalRow): Unworded<Goal> {
  return {
    id: row.id,
    host: row.host,
    sessionId: row.session_id,
    projectId: row.project_id,
    objective: row.objective,
    check: row.check_command,
    turns: row.turns,
    maxTurns: row.max_turns,
    status: row.status,
    reason: decoded(row.reason),
    createdAt: isoTime(row.created_at),
    updatedAt: isoTime(row.updated_at),
  };
}

export function activeGoal(store: Store, sessionId: string): GoalRow | undefined {
  return store.get("SELECT * FROM goals WHERE session_id = ? AND status = 'active'", sessionId);
}

/** The session's active goal, else its latest that can be resumed. */
export function currentGoal(store: Store, sessionId: string): GoalRow | undefined {
  const sql = `SELECT * FROM goals WHERE session_id = ? AND ${UNFINISHED} ORDER BY status = 'active' DESC, created_at DESC`;
  return store.get(sql, sessionId);
}

export function setGoalStatus(mio: Mio, goal: GoalRow, status: Goal['status'], reason: Message | null): GoalRow {
  const { store, machine } = mio;
  const changed = { ...goal, status, reason: reason && encoded(reason), updated_at: machine.now() };
  store.write('wakes', () => {
    store.run('UPDATE goals SET status = @status, reason = @reason, updated_at = @updated_at WHERE id = @id', changed);
    const type = ANNOUNCED_AS[status];
    if (!type) return;
    recordEvent(mio, {
      type,
      source: 'goal',
      sourceId: goal.id,
      sourceName: clip(oneLine(goal.objective), 60),
      text: say('The goal is {outcome}. {reason}', {
        outcome: say(status === 'exhausted' ? 'not reached' : status),
        reason: reason ? clipMessage(reason, 500) : '',
      }),
      projectId: goal.project_id,
    });
  });
  return changed;
}

export function haltGoals(mio: Mio, sessionId: string, reason: Message): void {
  const goal = activeGoal(mio.store, sessionId);
  if (goal) setGoalStatus(mio, goal, 'paused', reason);
}

/** Spends one of the goal's turns and returns what to say, or ends the goal when none is left. Call it inside a write. */
export function nudge(mio: Mio, goal: GoalRow): string | undefined {
  const { id, turns, max_turns: budget, check_command: check } = goal;
  if (turns >= budget) {
    setGoalStatus(mio, goal, 'exhausted', say('All {budget} of its turns are used.', { budget }));
    return undefined;
  }
  mio.store.run('UPDATE goals SET turns = turns + 1, updated_at = ? WHERE id = ?', mio.machine.now(), id);
  const report = JSON.stringify({ tool: 'goal_update', arguments: { id, status: 'complete', evidence: '...' } });
  return [
    `Work towards this goal (turn ${turns + 1} of at most ${budget}):`,
    goal.objective,
    ...(check ? [`It is complete only when this passes: ${check}`] : []),
    `When it is done, call Mio's "more" tool with ${report}. If you cannot go on, give the status "blocked" and say why.`,
  ].join('\n');
}

export function deleteGoals(store: Store, history: History): void {
  deleteHistoryIn(store, 'goals', 'updated_at', history);
}
