import type { Call, Handlers } from '../../base/operations/handlers.ts';
import { projectOf } from '../../base/projects/identity.ts';
import { redact } from '../../base/redaction/redact.ts';
import type { Store } from '../../base/store/store.ts';
import { newId } from '../../base/system/ids.ts';
import { oneLine } from '../../base/system/text.ts';
import { MioError } from '../../contract/errors.ts';
import { say, verbatim } from '../../contract/message.ts';
import { isPerson } from '../approvals/authorize.ts';
import { chooseSession } from '../sessions/choose.ts';
import { dropEndedChecks, runCheck, saveCheck } from './goal-checks.ts';
import { activeGoal, currentGoal, type GoalRow, setGoalStatus, toGoal } from './goals.ts';
import { findRow } from './lookup.ts';
import { authorizeSteering, steerableSession } from './steering.ts';

const hasEnded = ({ status }: GoalRow) => status === 'complete' || status === 'stopped';

function refuseSecondGoal(store: Store, sessionId: string): void {
  const other = activeGoal(store, sessionId);
  if (other)
    throw new MioError(
      'conflict',
      say('This session is already pursuing {id}. It can have one goal at a time.', { id: other.id }),
    );
}

function unfinishedGoal(store: Store, id: string): GoalRow {
  const goal = findRow<GoalRow>(store, 'goal', id);
  if (hasEnded(goal))
    throw new MioError('conflict', say('{id} is already {status}.', { id: goal.id, status: say(goal.status) }));
  return goal;
}

function ownGoalId(call: Call): string {
  const goal = currentGoal(call.mio.store, chooseSession(call, undefined).session_id);
  if (!goal) throw new MioError('not_found', say('This session has no goal.'));
  return goal.id;
}

/** Hosts do not ask before `goal_update`, and a check was allowed only for the goal's own session. */
function refuseForeignCheck({ mio, caller }: Call, goal: GoalRow): void {
  if (caller.door !== 'mcp') return;
  const isOwn = caller.sessionId
    ? caller.sessionId === goal.session_id
    : caller.cwd !== null && projectOf(mio, caller.cwd).id === goal.project_id;
  if (!isOwn)
    throw new MioError('denied', say("{id} is another session's goal, so you cannot run its check.", { id: goal.id }));
}

export const goalHandlers = {
  async 'goals.start'({ objective, maxTurns, check, session: reference }, call) {
    const { mio, caller } = call;
    const { store, machine } = mio;
    const session = steerableSession(call, 'goal', reference);
    const cwd = session.cwd ?? machine.home;
    refuseSecondGoal(store, session.session_id);
    const pursuit = `Pursue for up to ${maxTurns} turns: ${objective}`;
    // One answer allows both, so the user is shown both.
    await authorizeSteering(call, session, 'goal', check ? `${check}\n# ${oneLine(pursuit)}` : pursuit);
    return store.write('wakes', () => {
      refuseSecondGoal(store, session.session_id);
      const id = newId('goal');
      const texts = { objective: redact(objective), check: check ? redact(check) : null };
      store.run(
        `INSERT INTO goals (id, host, session_id, project_id, objective, check_command, max_turns, status, created_at,
           updated_at)
         VALUES (@id, @host, @session_id, @project_id, @objective, @check, @maxTurns, 'active', @now, @now)`,
        { ...session, ...texts, id, maxTurns, now: machine.now() },
      );
      const env = caller.cwd === null ? undefined : caller.env;
      if (check) saveCheck(machine, id, { command: check, cwd, env, byPerson: isPerson(caller) });
      return toGoal(findRow(store, 'goal', id));
    });
  },

  async 'goals.update'({ id, status, evidence }, call) {
    const { mio } = call;
    const goal = unfinishedGoal(mio.store, id ?? ownGoalId(call));
    if (status === 'complete' && goal.check_command) refuseForeignCheck(call, goal);
    const check = status === 'complete' && goal.check_command ? await runCheck(call, goal.id) : null;
    // The user may have stopped it while the check ran.
    const current = unfinishedGoal(mio.store, goal.id);
    if (check && !check.passed) return { goal: toGoal(current), check };
    const updated = setGoalStatus(mio, current, status, verbatim(redact(evidence)));
    dropEndedChecks(mio);
    return { goal: toGoal(updated), check };
  },

  'goals.stop'({ id }, { mio }) {
    const goal = findRow<GoalRow>(mio.store, 'goal', id);
    const stopped = hasEnded(goal) ? goal : setGoalStatus(mio, goal, 'stopped', null);
    dropEndedChecks(mio);
    return toGoal(stopped);
  },

  async 'goals.resume'({ id }, call) {
    const { mio } = call;
    const goal = unfinishedGoal(mio.store, id);
    if (goal.status === 'active') return toGoal(goal);
    const session = steerableSession(call, 'goal', goal.session_id);
    await authorizeSteering(call, session, 'goal', `Go on pursuing: ${goal.objective}`);
    return mio.store.write('wakes', () => {
      refuseSecondGoal(mio.store, goal.session_id);
      mio.store.run('UPDATE goals SET turns = 0 WHERE id = ? AND turns >= max_turns', goal.id);
      return toGoal(setGoalStatus(mio, unfinishedGoal(mio.store, goal.id), 'active', null));
    });
  },
} satisfies Handlers;
