import type { Call, Handlers } from '../../base/operations/handlers.ts';
import { scopedProject } from '../../base/projects/scope.ts';
import { newId } from '../../base/system/ids.ts';
import { MioError } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';
import { severalSessions } from '../sessions/choose.ts';
import { findRow } from '../steering/lookup.ts';
import { packHandoff } from './handoff-text.ts';
import { type HandoffRow, toHandoff } from './handoffs.ts';

const NOTE_CUT =
  'The end of the note did not fit. Hand off again with a shorter one, or keep the rest as a note in memory.';

type Source = Pick<HandoffRow, 'host' | 'session_id' | 'project_id'>;

/** A session that has ended can be handed off too, so this also looks at transcripts and at owners of jobs. */
function sessionsWhere({ mio }: Call, condition: string, values: object): Source[] {
  return mio.store.all(
    `SELECT host, session_id, project_id, max(time) AS latest FROM (
       SELECT host, session_id, project_id, seen_at AS time FROM agent_sessions UNION ALL
       SELECT host, session_id, project_id, started_at FROM turns UNION ALL
       SELECT owner_host, owner_session, project_id, started_at FROM jobs WHERE owner_host IS NOT NULL)
     WHERE project_id IS NOT NULL AND ${condition} GROUP BY session_id ORDER BY latest DESC LIMIT 5`,
    values,
  );
}

function sourceOf(call: Call, reference: string | undefined, project: string | undefined): Source {
  const id = reference ?? call.caller.sessionId;
  if (id) {
    const matches = sessionsWhere(call, "session_id >= @id AND session_id < @id || x'f4'", { id });
    const source = matches.find(({ session_id }) => session_id === id) ?? matches[0];
    if (!source)
      throw new MioError('not_found', say('Mio knows no session "{id}". "mio board" lists the live ones.', { id }));
    if (source.session_id !== id && matches.length > 1) throw severalSessions(matches);
    return source;
  }
  const place = scopedProject(call, { project });
  if (!place) throw new MioError('invalid_input', say('Choose a session or a project.'));
  const here = 'project_id = @id AND session_id IS NOT NULL AND (@host IS NULL OR host = @host)';
  const [latest] = sessionsWhere(call, here, { id: place.id, host: call.caller.host ?? null });
  if (!latest)
    throw new MioError(
      'not_found',
      say('Mio has seen no session in {name}, so there is nothing to hand off.', { name: place.name }),
    );
  return latest;
}

export const handoffHandlers = {
  'handoffs.create'({ to, note, session, project, dryRun }, call) {
    const { mio } = call;
    const { store, machine } = mio;
    const { host, session_id, project_id } = sourceOf(call, session, project);
    const { parts, noteCut } = packHandoff(store, { host, sessionId: session_id, projectId: project_id }, note);
    const row: HandoffRow = {
      id: newId('handoff'),
      host,
      session_id,
      project_id,
      to_host: to,
      to_session_id: null,
      parts: JSON.stringify(parts),
      status: 'pending',
      created_at: machine.now(),
      taken_at: null,
    };
    const made = { ...toHandoff(mio, row), ...(noteCut && { warning: NOTE_CUT }) };
    if (dryRun) return made;
    store.write('wakes', () => {
      // Work can have only one next owner.
      store.run("UPDATE handoffs SET status = 'cancelled' WHERE session_id = ? AND status = 'pending'", session_id);
      store.run(
        `INSERT INTO handoffs (id, host, session_id, to_host, project_id, parts, status, created_at)
         VALUES (@id, @host, @session_id, @to_host, @project_id, @parts, @status, @created_at)`,
        row,
      );
    });
    return made;
  },

  'handoffs.cancel': ({ id }, { mio }) =>
    mio.store.write('wakes', () => {
      const handoff = findRow<HandoffRow>(mio.store, 'handoff', id);
      if (handoff.status === 'taken') {
        throw new MioError(
          'conflict',
          say('Session {toSessionId} has already taken {id}.', { toSessionId: handoff.to_session_id, id: handoff.id }),
        );
      }
      mio.store.run("UPDATE handoffs SET status = 'cancelled' WHERE id = ?", handoff.id);
      return toHandoff(mio, { ...handoff, status: 'cancelled' });
    }),
} satisfies Handlers;
