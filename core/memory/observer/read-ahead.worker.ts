import { parentPort, workerData } from 'node:worker_threads';
import { codeOf, messageOf } from '../../contract/errors.ts';
import { saidTerms } from '../terms/text.ts';
import { transcriptsOf } from './places.ts';
import type { ReadAheadData, ReadAheadMessage } from './read-ahead.ts';
import { CHUNK_BYTES, readFile } from './read-file.ts';

const { reads, rules, now, credit }: ReadAheadData = workerData;

const fullCredit = Atomics.load(credit, 0);

/** Either thread can make a turn's search terms, so that falls to this one when it has time to spare. */
const isWriterBehind = () => Atomics.load(credit, 0) < 0.75 * fullCredit;

function send(message: ReadAheadMessage): void {
  while (Atomics.load(credit, 0) === 0) Atomics.wait(credit, 0, 0);
  Atomics.sub(credit, 0, 1);
  parentPort?.postMessage(message);
}

async function readAll(): Promise<void> {
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  for (const [index, read] of reads.entries()) {
    try {
      const transcripts = await transcriptsOf(read.source.host);
      if (transcripts.kind === 'files') {
        for await (const point of readFile({ ...read, transcripts, rules, now, buffer, live: undefined })) {
          if (isWriterBehind()) for (const turn of point.turns) turn.saidTerms = saidTerms(turn);
          send({ index, point });
        }
      }
      send({ index });
    } catch (error) {
      send({ index, error: { code: codeOf(error), message: messageOf(error) } });
    }
  }
}

readAll();
