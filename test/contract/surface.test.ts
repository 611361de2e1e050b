import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { breaches, currentSurface, RELEASED } from './surface.ts';

const released = JSON.parse(readFileSync(RELEASED, 'utf8'));

test('every released command, tool and operation still takes what it took', () => {
  expect(breaches(released, currentSurface())).toEqual([]);
});

test('an addition is no breach, but a removal, a rename and a new demand are', () => {
  const changed = structuredClone(released);
  changed['tool brand_new'] = { offers: ['id: string'], needs: ['id'] };
  changed['command mio ps'].offers.push('--wide');
  changed['command mio logs'].needs = [];
  expect(breaches(released, changed)).toEqual([]);

  const search = changed['command mio search'];
  search.offers = search.offers.map((offer) => offer.replace('--limit', '--most'));
  changed['tool memory_query'].needs.push('project');
  delete changed['operation jobs.list'];
  expect(breaches(released, changed)).toEqual([
    'command mio search has lost --limit VALUE',
    'tool memory_query now needs project',
    'operation jobs.list is gone',
  ]);
});
