import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SimilarTexts } from '../../../core/manage/insights/similar-texts.ts';
import { sandbox } from '../../support/sandbox.ts';

function leadersOf(texts) {
  const groups = new SimilarTexts(texts.length);
  return texts.map((text, at) => groups.add(at, text, () => true));
}

test('grouping agrees with comparing every pair', () => {
  const jaccard = (a, b) => new Set(a).intersection(new Set(b)).size / new Set([...a, ...b]).size;
  const words = fc.subarray([...'abcdefghij'], { minLength: 1 });
  const property = fc.property(fc.array(words, { maxLength: 40, size: 'max' }), (notes) => {
    const leaders = leadersOf(notes.map((note) => note.join(' ')));
    for (const [at, leader] of leaders.entries()) {
      const fitting = notes.flatMap((other, before) =>
        before < at && leaders[before] === undefined && jaccard(notes[at], other) >= 0.75 ? before : [],
      );
      expect(fitting.length > 0 ? fitting : [undefined]).toContain(leader);
    }
  });
  fc.assert(property, { seed: 7 });
});

test.each([
  ['支付回调必须幂等，否则会重复扣款', '支付回调必须幂等否则会重复扣款了', '数据库迁移必须先备份'],
  ['Цены хранятся в копейках всегда', 'цены всегда хранятся в копейках!', 'Очередь работает на сервере'],
  ['가격은 항상 센트 단위로 저장한다', '가격은 항상 센트 단위로 저장한다.', '배포 전에 백업한다'],
  ['🙂🙂', '🙂🙂', '🔥'],
])('duplicates are found in any script: %s', (...texts) => {
  expect(leadersOf(texts)).toEqual([undefined, 0, undefined]);
});

test('groups stay within a project, and a merge keeps tags and can be undone', async () => {
  const box = sandbox();
  const text = 'Always run the schema migration before the release is deployed';
  const record = async (ending, more, caller) =>
    (await box.invoke('memory.record', { content: `${text} ${ending}`, ...more }, caller)).id;
  const pinned = await record('today', { pinned: true, tags: ['db'] });
  const newer = await record('anywhere', { tags: ['release'] });
  const elsewhere = await record('again', {}, { cwd: box.repository('other') });
  expect((await box.invoke('memory.analyze', { all: true })).duplicates).toMatchObject([{ ids: [pinned, newer] }]);

  await expect(box.invoke('memory.merge', { ids: [pinned, elsewhere] })).rejects.toThrow('is seen where');
  expect(await box.invoke('memory.merge', { ids: [newer, pinned] })).toEqual({ kept: newer, archived: [pinned] });
  expect((await box.invoke('memory.get', { id: newer })).note).toMatchObject({ pinned: true, tags: ['release', 'db'] });
  expect(await box.invoke('memory.analyze')).toMatchObject({ total: 1, archived: 1, duplicates: [] });
  await box.invoke('memory.restore', { ids: [pinned] });
  expect((await box.invoke('memory.analyze')).issues.duplicateGroups).toBe(1);
});
