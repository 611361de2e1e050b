// With the model: finds the sayings that give one instruction in different words.
import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import { MODEL } from '../model/files.ts';
import { type Embed, similarity, type Vector } from '../model/vector.ts';
import { noteRow } from '../notes/rows.ts';
import { settle } from './rule-notes.ts';
import { type Saying, sayingsOf } from './sayings.ts';
import { gistOf, standApart } from './words/gist.ts';
import { wordingOf } from './words/instructions.ts';

/** The model tells a subject better than what is said of it, so a mere remark must come closer than an order. */
const ALIKE = { orders: 0.7, remarks: 0.8 };
const BATCH = 50;
const MAX_COMPARED = 2000;

type Embedded = Pick<Saying, 'id' | 'force' | 'quote'> & { vector: Vector };

function embeddedIn(store: Store, projectId: string): Embedded[] {
  const sql = `SELECT id, force, quote, vector FROM sayings JOIN saying_meanings USING (id)
    WHERE project_id = ? AND model = ? AND vector IS NOT NULL ORDER BY force = 'plain', created_at DESC LIMIT ${MAX_COMPARED}`;
  return store
    .all<Omit<Embedded, 'vector'> & { vector: Buffer }>(sql, projectId, MODEL.name)
    .map((row) => ({ ...row, vector: new Float32Array(Uint8Array.from(row.vector).buffer) }));
}

/** The closest first. */
function alike(saying: Embedded, others: Embedded[]): Embedded[] {
  const bar = (other: Embedded) => (saying.force === 'plain' || other.force === 'plain' ? ALIKE.remarks : ALIKE.orders);
  return others
    .map((other) => ({ other, closeness: similarity(saying.vector, other.vector) }))
    .filter(({ other, closeness }) => closeness >= bar(other) && !standApart(gistOf(saying.quote), gistOf(other.quote)))
    .sort((left, right) => right.closeness - left.closeness)
    .map(({ other }) => other);
}

/** Moves the group that nobody has decided on into the other. Two rules stay two, since merging them could lose one. */
function unite(mio: Mio, newer: string, older: string): void {
  const { store } = mio;
  const [own, other] = [newer, older].map(
    (id) => store.get<Saying>('SELECT rule_id FROM sayings WHERE id = ?', id)?.rule_id,
  );
  if (!own || !other || own === other) return;
  const isOpen = (id: string) => !noteRow(store, id) && !sayingsOf(store, id).some(({ dismissed }) => dismissed);
  const [from, into] = isOpen(own) ? [own, other] : [other, own];
  if (!isOpen(from) || noteRow(store, into)?.superseded_by) return;
  store.write('memory', () => {
    store.run('UPDATE sayings SET rule_id = ? WHERE rule_id = ?', into, from);
    settle(mio, into);
  });
}

function unembedded(store: Store): Saying[] {
  const sql = `SELECT * FROM sayings WHERE id NOT IN (SELECT id FROM saying_meanings WHERE model = ?)
    ORDER BY project_id, created_at, id LIMIT ${BATCH}`;
  return store.all<Saying>(sql, MODEL.name);
}

function compare(mio: Mio, sayings: Saying[], vectors: Map<Saying, Vector | undefined>, known: Embedded[]): void {
  const { store } = mio;
  for (const saying of sayings) {
    const vector = vectors.get(saying);
    const bytes = vector ? Buffer.from(vector.buffer, vector.byteOffset, vector.byteLength) : null;
    // It may have been forgotten while the model ran.
    store.run(
      'INSERT OR REPLACE INTO saying_meanings SELECT id, ?, ? FROM sayings WHERE id = ?',
      MODEL.name,
      bytes,
      saying.id,
    );
    if (!vector) continue;
    for (const other of alike({ ...saying, vector }, known).slice(0, 3)) unite(mio, saying.id, other.id);
    known.push({ ...saying, vector });
  }
}

export async function matchSayingsByMeaning(mio: Mio, embed: Embed): Promise<void> {
  const { store } = mio;
  for (let batch = unembedded(store); batch.length > 0; batch = unembedded(store)) {
    const embedded = await embed(batch.map(({ quote }) => wordingOf(quote)));
    const vectors = new Map(batch.map((saying, at) => [saying, embedded[at]]));
    for (const [projectId, sayings] of Map.groupBy(batch, ({ project_id }) => project_id)) {
      const known = embeddedIn(store, projectId);
      store.write([], () => compare(mio, sayings, vectors, known));
    }
  }
}
