import fc from 'fast-check';
import { expect, test } from 'vitest';
import { closestSketches, pack, packedLikenesses } from '../../../core/memory/meaning/packing.ts';
import { piecesOf } from '../../../core/memory/meaning/pieces.ts';
import { isReadable } from '../../../core/memory/model/readable.ts';
import { normalized, similarity } from '../../../core/memory/model/vector.ts';
import { seededRandom } from '../../bench/measure.ts';

test('pieces cover a text exactly, within their size, and split no character', () => {
  const part = fc.constantFrom(
    'word ',
    'End. ',
    '\n',
    '\n\n',
    '\n## Heading\n',
    '汉字。',
    '😀'.repeat(200),
    'x'.repeat(333),
  );
  fc.assert(
    fc.property(fc.array(part, { maxLength: 60, size: 'max' }), (parts) => {
      const texts = piecesOf(parts.join('')).map(({ text }) => text);
      expect(texts.join('')).toBe(parts.join(''));
      expect(texts.filter((text) => text.length > 700 || !text.isWellFormed())).toEqual([]);
    }),
  );
});

test('packed vectors keep their likeness, and their sketches find the nearest', () => {
  const random = seededRandom(3);
  const near = (base) => normalized(Float32Array.from(base, (number) => number + (random() - 0.5) / 5));
  const vectors = Array.from({ length: 500 }, () => near(new Float32Array(384)));
  const query = near(vectors[321]);
  const likenesses = packedLikenesses(query, pack(1, [undefined, vectors[321]]).vectors);
  expect(likenesses).toEqual([0, expect.closeTo(similarity(query, vectors[321]), 2)]);
  const sketches = vectors.map((vector, id) => pack(id, [vector]).sketches);
  const found = closestSketches(query, [Buffer.concat(sketches.slice(0, 300)), Buffer.concat(sketches.slice(300))], 10);
  expect([found[0], found.length]).toEqual([321, 10]);
});

test.each([
  ['why does the man page say that the process will die?', true],
  ['CI fails on OS X', true],
  ['postgres pool size', true],
  ['the label reads 取消 in the dialog', true],
  ['为什么 deploy 总是失败', false],
  ['почему падает deploy', false],
  ['¿por qué falla el despliegue en staging?', false],
  ['warum schlägt das Deployment auf dem Server fehl?', false],
  ['pourquoi le déploiement échoue dans la CI ?', false],
  ['404', false],
])('whether the model is given %j', (text, expected) => {
  expect(isReadable(text)).toBe(expected);
});
