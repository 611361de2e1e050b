import type { Call, Handlers } from '../../base/operations/handlers.ts';
import { scopedProject } from '../../base/projects/scope.ts';
import type { Scope } from '../../contract/operation.ts';
import { type HandoffRow, toHandoff } from '../handoffs/handoffs.ts';
import { HANDOFF_LIFE_MS } from '../sessions/handed-on.ts';
import { type GoalRow, toGoal, UNFINISHED } from '../steering/goals.ts';
import type { Kind } from '../steering/lookup.ts';
import { type LoopRow, toLoop } from '../steering/loops.ts';
import { reconcileSessions } from '../tracking/session-states.ts';

const LISTED = 200;

type Listing = Scope & { includeEnded: boolean; sessionId?: string | undefined };

/** Newest first. `current` is the SQL condition for those that have not ended, and may use `@now`. */
function listRows<Row>(call: Call, kind: Kind, current: string, input: Listing): Row[] {
  const { mio, caller } = call;
  // The sandbox around an agent's shell can hide every other process, and all sessions would seem to have ended.
  if (caller.door !== 'cli' || caller.host === undefined) reconcileSessions(mio);
  return mio.store.all(
    `SELECT * FROM ${kind}s WHERE (@projectId IS NULL OR project_id = @projectId) AND (@includeEnded OR ${current})
     ${input.sessionId ? 'AND @sessionId IN (session_id, to_session_id)' : ''} ORDER BY created_at DESC LIMIT ${LISTED}`,
    {
      projectId: scopedProject(call, input)?.id ?? null,
      includeEnded: Number(input.includeEnded),
      sessionId: input.sessionId,
      now: mio.machine.now(),
    },
  );
}

export const listHandlers = {
  'loops.list': (input, call) => ({
    loops: listRows<LoopRow>(call, 'loop', "status IN ('active', 'paused')", input).map(toLoop),
  }),

  'goals.list': (input, call) => ({ goals: listRows<GoalRow>(call, 'goal', UNFINISHED, input).map(toGoal) }),

  'handoffs.list'(input, call) {
    const waiting = `(status = 'pending' AND created_at >= @now - ${HANDOFF_LIFE_MS})`;
    return { handoffs: listRows<HandoffRow>(call, 'handoff', waiting, input).map((row) => toHandoff(call.mio, row)) };
  },
} satisfies Handlers;
