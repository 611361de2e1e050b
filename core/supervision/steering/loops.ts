import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import { clip, isoTime, oneLine } from '../../base/system/text.ts';
import { decoded, encoded, type Message, say, type Unworded } from '../../contract/message.ts';
import type { Loop } from '../../contract/wakes.ts';
import { recordEvent } from '../events/record-event.ts';
import { deleteHistoryIn, type History } from '../sessions/history.ts';

export interface LoopRow {
  id: string;
  host: string;
  session_id: string;
  project_id: string | null;
  prompt: string;
  interval_ms: number;
  runs: number;
  max_runs: number;
  skipped: number;
  status: Loop['status'];
  reason: string | null;
  next_at: number;
  created_at: number;
}

export function toLoop(row: LoopRow): Unworded<Loop> {
  return {
    id: row.id,
    host: row.host,
    sessionId: row.session_id,
    projectId: row.project_id,
    prompt: row.prompt,
    intervalSeconds: row.interval_ms / 1000,
    runs: row.runs,
    maxRuns: row.max_runs,
    skipped: row.skipped,
    status: row.status,
    reason: decoded(row.reason),
    nextAt: row.status === 'active' ? isoTime(row.next_at) : null,
    createdAt: isoTime(row.created_at),
  };
}

/** The soonest first. */
export function activeLoops(store: Store, sessionId: string): LoopRow[] {
  return store.all("SELECT * FROM loops WHERE session_id = ? AND status = 'active' ORDER BY next_at", sessionId);
}

/** The latest tick at or before `now`, of a loop that is due. */
export function latestTick({ next_at, interval_ms }: LoopRow, now: number): number {
  return now - ((now - next_at) % interval_ms);
}

/** Moves a due loop to its next tick. Ticks that passed unseen count as skipped. Call it inside a write. */
export function passTick({ store, machine }: Mio, loop: LoopRow, { ran }: { ran: boolean }): void {
  const next = latestTick(loop, machine.now()) + loop.interval_ms;
  store.run(
    `UPDATE loops SET next_at = @next, runs = runs + @ran, skipped = skipped + @ticks - @ran,
       status = iif(runs + @ran >= max_runs, 'finished', status) WHERE id = @id`,
    { id: loop.id, next, ran: Number(ran), ticks: Math.round((next - loop.next_at) / loop.interval_ms) },
  );
}

/** A tick is never more than one interval away, unless the clock has been set back. */
export function followClockBack({ store, machine }: Mio, loop: LoopRow): void {
  const latest = machine.now() + loop.interval_ms;
  if (loop.next_at <= latest) return;
  store.write('wakes', () => store.run('UPDATE loops SET next_at = ? WHERE id = ?', latest, loop.id));
}

export function loopBody({ id, prompt, runs, max_runs }: LoopRow): string {
  return `Loop ${id}, run ${runs + 1} of at most ${max_runs}:\n${prompt}`;
}

export function haltLoops(mio: Mio, sessionId: string, status: 'paused' | 'stopped', reason: Message): void {
  const { store } = mio;
  const affected = "session_id = ? AND status IN ('active', 'paused') AND status != ?";
  for (const loop of store.all<LoopRow>(`SELECT * FROM loops WHERE ${affected}`, sessionId, status)) {
    store.write('wakes', () => {
      store.run('UPDATE loops SET status = ?, reason = ? WHERE id = ?', status, encoded(reason), loop.id);
      if (status !== 'paused') return;
      recordEvent(mio, {
        type: 'warning',
        source: 'loop',
        sourceId: loop.id,
        sourceName: clip(oneLine(loop.prompt), 60),
        text: say('The loop is paused. {reason}', { reason }),
        projectId: loop.project_id,
      });
    });
  }
}

export function deleteLoops(store: Store, history: History): void {
  deleteHistoryIn(store, 'loops', 'next_at', history);
}
