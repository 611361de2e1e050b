import { readingAhead } from '../../base/system/ahead-thread.ts';
import { codeOf, messageOf } from '../../contract/errors.ts';
import { saidTerms } from '../terms/text.ts';
import { transcriptsOf } from './places.ts';
import type { ReadAheadMessage, ReadAheadTask } from './read-ahead.ts';
import { CHUNK_BYTES, readFile } from './read-file.ts';

const { task, hasTimeToSpare, send } = readingAhead<ReadAheadTask, ReadAheadMessage>();
const { reads, rules, now } = task;

async function readAll(): Promise<void> {
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  for (const [index, read] of reads.entries()) {
    try {
      const transcripts = await transcriptsOf(read.source.host);
      if (transcripts.kind === 'files') {
        for await (const point of readFile({ ...read, transcripts, rules, now, buffer, live: undefined })) {
          if (hasTimeToSpare()) for (const turn of point.turns) turn.saidTerms = saidTerms(turn);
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
