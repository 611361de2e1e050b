import { expect, test } from 'vitest';
import { matchSayingsByMeaning } from '../../../core/memory/rules/by-meaning.ts';
import { embed, hasModel } from '../../support/model.ts';
import { sandbox } from '../../support/sandbox.ts';
import { learned, rules, said } from './support.ts';

test.runIf(hasModel('Rules by meaning'))(
  'an order in other words counts as said again, and its opposite does not',
  async () => {
    const box = sandbox();
    const first = await said(box, "don't write long docstrings", "don't squash merges", '不要压缩提交');
    await said(box, 'docstrings must be short', 'you must squash merges');
    expect(await rules(box)).toEqual([]);
    await matchSayingsByMeaning(box.mio, embed);
    expect((await learned(box)).rules).toMatchObject([{ content: expect.stringContaining('short'), sessions: 2 }]);

    await box.invoke('data.forget', { ids: [first.id] });
    expect(await rules(box)).toEqual([]);
    expect(box.mio.store.all('SELECT id FROM saying_meanings')).toHaveLength(2);
  },
);
