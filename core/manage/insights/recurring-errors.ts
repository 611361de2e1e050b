import { errorSignatures } from '../../agents/turns/error-signature.ts';
import type { TurnRow } from '../../agents/turns/rows.ts';
import { IN_PROJECT } from '../../base/projects/sql.ts';
import type { Mio } from '../../base/store/mio.ts';
import { clip, isoTime, oneLine } from '../../base/system/text.ts';
import type { RecurringError } from '../../contract/insight-activity.ts';
import { findFix } from '../../memory/fixes/fixes.ts';
import type { Span } from './rows.ts';
import { failuresOf } from './traces.ts';

/** The latest turns with an error. What has not come up in these has stopped recurring. */
const MAX_TURNS = 5000;

/** A missed edit or a read of the wrong path is the agent's slip, and no fault of the project. */
const HOSTS_OWN_TOOL =
  /^(?:(?:multi|notebook)?edit|write|read|glob|grep|ls|list|find|(?:read|write|edit|delete|search)_\w*files?\w*|list_dir\w*|grep_search|(?:str_?|search_)?replace|(?:apply_?)?patch|todo_?write|exit_?plan_?mode)$/i;

type FailingTurn = Pick<TurnRow, 'id' | 'project_id' | 'host' | 'session_id' | 'started_at' | 'steps'>;

export function recurringErrors(mio: Mio, span: Span, limit: number): RecurringError[] {
  const turns = mio.store.all<FailingTurn>(
    `SELECT id, project_id, host, session_id, started_at, steps FROM turns
     WHERE ${IN_PROJECT} AND started_at >= @since AND (tool_errors > 0 OR verification = 'failed') ORDER BY started_at DESC LIMIT ${MAX_TURNS}`,
    span,
  );
  const sightings = turns.flatMap((turn) =>
    failuresOf(turn.steps).flatMap((failure) => {
      const [telling] = HOSTS_OWN_TOOL.test(failure.tool) ? [] : errorSignatures(failure.error);
      return telling ? { turn, failure, ...telling } : [];
    }),
  );
  // Retries within one turn are one occurrence.
  return [...Map.groupBy(sightings, ({ turn, signature }) => `${turn.project_id} ${signature}`).values()]
    .map((group) => ({ latest: group[0], turns: [...new Set(group.map(({ turn }) => turn))] }))
    .filter(({ turns }) => turns.length > 1)
    .sort((a, b) => b.turns.length - a.turns.length)
    .slice(0, limit)
    .flatMap(({ latest, turns }) => {
      if (!latest) return [];
      const { turn, failure } = latest;
      return {
        signature: latest.signature,
        error: latest.line,
        command: clip(oneLine(failure.command ?? failure.tool), 200),
        count: turns.length,
        sessions: new Set(turns.map(({ session_id }) => session_id)).size,
        hosts: [...new Set(turns.map(({ host }) => host))],
        lastSeenAt: isoTime(turn.started_at),
        turnId: turn.id,
        projectId: turn.project_id,
        fixId: findFix(mio, failure.error, turn.project_id)?.id ?? null,
      };
    });
}
