import type { Call, Handlers } from '../../base/operations/handlers.ts';
import { redact } from '../../base/redaction/redact.ts';
import type { Store } from '../../base/store/store.ts';
import { newId } from '../../base/system/ids.ts';
import { MioError } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';
import { findRow } from './lookup.ts';
import { activeLoops, type LoopRow, toLoop } from './loops.ts';
import { authorizeSteering, steerableSession } from './steering.ts';

const LOOPS_PER_SESSION = 10;

function checkRoom(store: Store, sessionId: string): void {
  if (activeLoops(store, sessionId).length < LOOPS_PER_SESSION) return;
  throw new MioError(
    'limit_exceeded',
    say('A session can have {limit} active loops. Stop one first.', { limit: LOOPS_PER_SESSION }),
  );
}

async function permit(call: Call, reference: string | undefined, prompt: string, intervalMs: number) {
  const session = steerableSession(call, 'loop', reference);
  await authorizeSteering(call, session, 'loop', `Prompt every ${intervalMs / 1000} s: ${prompt}`);
  return session;
}

export const loopHandlers = {
  async 'loops.start'({ prompt, intervalSeconds, maxRuns, session: reference }, call) {
    const { store, machine } = call.mio;
    const interval = Math.round(intervalSeconds * 1000);
    const session = await permit(call, reference, prompt, interval);
    return store.write('wakes', () => {
      checkRoom(store, session.session_id);
      const row = store.get<LoopRow>(
        `INSERT INTO loops (id, host, session_id, project_id, prompt, interval_ms, max_runs, status, next_at, created_at)
         VALUES (@id, @host, @session_id, @project_id, @prompt, @interval, @maxRuns, 'active', @now + @interval, @now)
         RETURNING *`,
        { ...session, id: newId('loop'), prompt: redact(prompt), interval, maxRuns, now: machine.now() },
      );
      return toLoop(row as LoopRow);
    });
  },

  'loops.stop': ({ id }, { mio: { store } }) =>
    store.write('wakes', () => {
      const loop = findRow<LoopRow>(store, 'loop', id);
      const sql = "UPDATE loops SET status = 'stopped', reason = NULL WHERE id = ? AND status IN ('active', 'paused')";
      store.run(sql, loop.id);
      return toLoop(findRow(store, 'loop', loop.id));
    }),

  async 'loops.resume'({ id }, call) {
    const { store, machine } = call.mio;
    const loop = findRow<LoopRow>(store, 'loop', id);
    if (loop.status === 'active') return toLoop(loop);
    if (loop.status === 'finished') {
      throw new MioError(
        'conflict',
        say('{id} has had all {maxRuns} of its runs. Start a new loop.', { id: loop.id, maxRuns: loop.max_runs }),
      );
    }
    await permit(call, loop.session_id, loop.prompt, loop.interval_ms);
    return store.write('wakes', () => {
      checkRoom(store, loop.session_id);
      const sql = "UPDATE loops SET status = 'active', reason = NULL, next_at = ? + interval_ms WHERE id = ?";
      store.run(sql, machine.now(), loop.id);
      return toLoop(findRow(store, 'loop', loop.id));
    });
  },
} satisfies Handlers;
