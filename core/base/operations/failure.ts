import { type Failure, failure, toFailure } from '../../contract/errors.ts';
import { redactMessage } from '../redaction/message.ts';
import { dropBallast } from '../store/ballast.ts';
import { explainStoreError } from '../store/failures.ts';
import type { Mio } from '../store/mio.ts';
import { clipMessage } from '../system/text.ts';

const MAX_MESSAGE_LENGTH = 4000;

/** What a door shows for an error, which may quote the input. Bugs are logged with their stack. */
export function reportFailure(mio: Mio, error: unknown): Required<Failure> {
  const { code, said } = toFailure(explainStoreError(error, mio.machine));
  if (code === 'internal') mio.log.error('Unexpected failure', error);
  // Only once someone has been told, since work in the background would use the room up unseen.
  if (code === 'disk_full') dropBallast(mio.machine);
  return failure(code, clipMessage(redactMessage(said), MAX_MESSAGE_LENGTH));
}
