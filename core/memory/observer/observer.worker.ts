// Reads transcripts for the runtime. A process of its own, so that a backfill never holds up the runtime's event
// loop and all the memory that it took goes back to the system afterwards.
import { reportFailure } from '../../base/operations/failure.ts';
import { openMio } from '../../base/store/mio.ts';
import { currentMachine } from '../../base/system/machine.ts';
import { LiveReadings } from './live-readings.ts';
import { observe } from './pass.ts';
import type { ReaderReply, ReaderRequest } from './reader-process.ts';

const mio = openMio(currentMachine(__dirname), 'observer');
const live = new LiveReadings();
const reply = (message: ReaderReply) => process.connected && process.send?.(message, undefined, undefined, () => {});

process.on('message', async ({ id, ...request }: ReaderRequest) => {
  try {
    const result = await observe(mio, {
      ...request,
      live: request.targets && live,
      progress: ({ done, total }) => reply({ id, progress: { done, total } }),
    });
    reply({ id, result, holdsLongTurn: live.holdsLongTurn });
  } catch (error) {
    reply({ id, error: reportFailure(mio, error) });
  }
});
// No transaction is open while an event is handled.
process.on('disconnect', () => process.exit());
