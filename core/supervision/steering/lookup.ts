import type { Store } from '../../base/store/store.ts';
import { MioError } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';

export type Kind = 'loop' | 'goal' | 'handoff';

/** By its id, or the beginning of it. */
export function findRow<Row>(store: Store, kind: Kind, reference: string): Row {
  const beginning = `${kind}_${reference.replace(`${kind}_`, '')}`;
  const [row, another] = store.all<Row>(`SELECT * FROM ${kind}s WHERE instr(id, ?) = 1 LIMIT 2`, beginning);
  if (!row)
    throw new MioError(
      'not_found',
      say('There is no {kind} "{reference}". "mio {command} list" shows them.', {
        kind: say(kind),
        reference,
        command: kind,
      }),
    );
  if (another)
    throw new MioError(
      'ambiguous',
      say('"{reference}" fits several {kind}s. Give more of the id.', { reference, kind: say(kind) }),
    );
  return row;
}
