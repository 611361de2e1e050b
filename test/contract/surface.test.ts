import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { breaches, currentSurface, documented, RELEASED } from './surface.ts';

const released = JSON.parse(readFileSync(RELEASED, 'utf8'));

test('every released command, tool and route still takes and gives what it did', async () => {
  expect(breaches(released, await currentSurface())).toEqual([]);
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
  delete changed['route POST /api/call/jobs.list'];
  const job = changed['result of jobs.get'];
  job.offers = job.offers.map((offer) => offer.replace('result.id: string', 'result.id: number'));
  expect(breaches(released, changed)).toEqual([
    'command mio search has lost --limit VALUE',
    'tool memory_query now needs project',
    'route POST /api/call/jobs.list is gone',
    'result of jobs.get has lost result.id: string',
  ]);
});

test('what the docs do not show is not pinned', () => {
  const offers = ['--all', '--wide', '--type VALUE=fix', '--type VALUE=turn', 'jobs[].pid: number', 'tags[]: string'];
  const surface = { 'command mio ps': { offers, needs: [] }, 'command mio debug': { offers, needs: [] } };
  expect(documented(surface, '`ps --all` gives each `pid`, for "fix". It is no debug aid, and has no tags.')).toEqual({
    'command mio ps': { offers: ['--all', '--type VALUE=fix', 'jobs[].pid: number'], needs: [] },
  });
});
