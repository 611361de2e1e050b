// Holds the model. A process of its own, so that its memory goes back to the system when agents rest.
import { openMio } from '../../base/store/mio.ts';
import { currentMachine } from '../../base/system/machine.ts';
import { replyOf } from '../../contract/errors.ts';
import { embedRecords } from '../meaning/embed-records.ts';
import type { ModelReply, ModelRequest } from '../model/model-process.ts';
import { matchSayingsByMeaning } from '../rules/by-meaning.ts';

const mio = openMio(currentMachine(__dirname), 'model');
// Imported late, so that a library that cannot load here gives an answer rather than a crash.
const loading = import('../model/embedder.ts').then(({ loadEmbedder }) => loadEmbedder(process.argv[2] ?? ''));
loading.catch(() => {});

async function answer(request: ModelRequest): Promise<number[] | null> {
  const embed = await loading;
  if (request.type === 'catch-up') {
    // This follows every change to turns or notes, so both must be quick when nothing is new.
    await embedRecords(mio, embed);
    await matchSayingsByMeaning(mio, embed);
  }
  const [vector] = request.type === 'embed' ? await embed([request.text]) : [];
  return vector ? [...vector] : null;
}

process.on('message', async ({ id, ...request }: ModelRequest & { id: number }) => {
  const message: ModelReply = { id, reply: await replyOf(() => answer(request)) };
  if (process.connected) process.send?.(message, undefined, undefined, () => {});
});
// No transaction is open while an event is handled.
process.on('disconnect', () => process.exit());
