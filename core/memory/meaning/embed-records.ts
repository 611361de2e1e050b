import { setImmediate as breathe } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import type { RecordType } from '../../contract/memory.ts';
import { TABLES, TIME_COLUMNS } from '../index/filter.ts';
import { MODEL } from '../model/files.ts';
import type { Embed, Vector } from '../model/vector.ts';
import { recordPieces } from './pieces.ts';
import { joinSketches } from './sketches.ts';
import { putVectors } from './vectors.ts';

interface Waiting {
  type: RecordType;
  id: number;
  seq: number;
}

interface Embedded extends Waiting {
  texts: string[];
  vectors: (Vector | undefined)[];
}

/** Notes are few, and matter most. */
const ORDER: RecordType[] = ['note', 'fix', 'turn'];
/** After this many records, it looks for newer ones. */
const ROUND = 200;
/** About a second's work. */
const PIECES_PER_WRITE = 64;

function waitingRecords(store: Store): Waiting[] {
  const ofType = (type: RecordType) =>
    store.all<Waiting>(
      `SELECT '${type}' AS type, e.id, seq FROM ${type}_terms AS e CROSS JOIN ${TABLES[type]} AS r USING (seq)
       WHERE e.id NOT IN (SELECT id FROM ${type}_vectors WHERE model = ?) ORDER BY r.${TIME_COLUMNS[type]} DESC LIMIT ${ROUND}`,
      MODEL.name,
    );
  return ORDER.flatMap(ofType).slice(0, ROUND);
}

const pieceTexts = (store: Store, type: RecordType, seq: number) =>
  recordPieces(store, type, seq).map(({ text }) => text);

/** A record may have been changed or forgotten meanwhile, and its entry's id given to another. */
function isUnchanged(store: Store, { type, id, seq, texts }: Embedded): boolean {
  const entry = store.get(`SELECT 1 FROM ${type}_terms WHERE id = ? AND seq = ?`, id, seq);
  return entry !== undefined && isDeepStrictEqual(texts, pieceTexts(store, type, seq));
}

function save(store: Store, batch: Embedded[]): void {
  store.write('model', () => {
    for (const record of batch)
      if (isUnchanged(store, record)) putVectors(store, record.type, record.id, record.vectors);
  });
}

async function embedRound(store: Store, embed: Embed, records: Waiting[]): Promise<void> {
  let batch: Embedded[] = [];
  for (const record of records) {
    const texts = pieceTexts(store, record.type, record.seq);
    const vectors: Embedded['vectors'] = [];
    for (const text of texts) {
      vectors.push(...(await embed([text])));
      // A prompt may be waiting for its vector.
      await breathe();
    }
    batch.push({ ...record, texts, vectors });
    if (record !== records.at(-1) && batch.flatMap((done) => done.texts).length < PIECES_PER_WRITE) continue;
    save(store, batch);
    batch = [];
  }
}

/** Gives vectors to every record that has none, newest first. Safe to kill at any moment. */
export async function embedRecords({ store }: Mio, embed: Embed): Promise<void> {
  for (let records = waitingRecords(store); records.length > 0; records = waitingRecords(store)) {
    await embedRound(store, embed, records);
    await joinSketches(store);
  }
}
