// Histories too long to embed here get random vectors, which are as slow to search.
import { joinSketches } from '../../core/memory/meaning/sketches.ts';
import { putVectors } from '../../core/memory/meaning/vectors.ts';
import { normalized } from '../../core/memory/model/vector.ts';
import { seededRandom } from './measure.ts';

const random = seededRandom(5);
export const VECTORS = Array.from({ length: 5000 }, () =>
  normalized(Float32Array.from({ length: 384 }, () => random() - 0.5)),
);
const anyVector = () => VECTORS[Math.floor(random() * VECTORS.length)];
const entriesOf = (store, type) => store.all(`SELECT id, seq FROM ${type}_terms`);

/** Returns how many pieces there are. */
export async function fillVectors({ store }, piecesOf) {
  let pieces = 0;
  store.write('model', () => {
    for (const type of ['turn', 'fix']) {
      for (const { id, seq } of entriesOf(store, type)) {
        const length = piecesOf(store, type, seq);
        putVectors(store, type, id, Array.from({ length }, anyVector));
        pieces += length;
      }
    }
  });
  await joinSketches(store);
  return pieces.toLocaleString('en');
}
