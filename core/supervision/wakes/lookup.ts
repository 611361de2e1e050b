import type { Call } from '../../base/operations/handlers.ts';
import { scopedProject } from '../../base/projects/scope.ts';
import type { Store } from '../../base/store/store.ts';
import { MioError } from '../../contract/errors.ts';
import type { Scope } from '../../contract/operation.ts';
import { reconcileSessions } from './session-states.ts';

type Kind = 'loop' | 'goal' | 'handoff';

const LISTED = 200;

/** By its id, or the beginning of it. */
export function findRow<Row>(store: Store, kind: Kind, reference: string): Row {
  const beginning = `${kind}_${reference.replace(`${kind}_`, '')}`;
  const [row, another] = store.all<Row>(`SELECT * FROM ${kind}s WHERE instr(id, ?) = 1 LIMIT 2`, beginning);
  if (!row) throw new MioError('not_found', `There is no ${kind} "${reference}". "mio ${kind} list" shows them.`);
  if (another) throw new MioError('ambiguous', `"${reference}" fits several ${kind}s. Give more of the id.`);
  return row;
}

/** Newest first. `current` is the SQL condition for those that have not ended, and may use `@now`. */
export function listRows<Row>(
  call: Call,
  kind: Kind,
  current: string,
  input: Scope & { includeEnded: boolean },
): Row[] {
  const { mio, caller } = call;
  // The sandbox around an agent's shell can hide every other process, and all sessions would seem to have ended.
  if (caller.door !== 'cli' || caller.host === undefined) reconcileSessions(mio);
  return mio.store.all(
    `SELECT * FROM ${kind}s WHERE (@projectId IS NULL OR project_id = @projectId) AND (@includeEnded OR ${current})
     ORDER BY created_at DESC LIMIT ${LISTED}`,
    {
      projectId: scopedProject(call, input)?.id ?? null,
      includeEnded: Number(input.includeEnded),
      now: mio.machine.now(),
    },
  );
}
