import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DEFAULT_SETTINGS } from '../../core/base/settings/settings.ts';
import { trayIconName } from '../../electron/icon-files.ts';
import { trayView } from '../../electron/tray-model.ts';
import { wordsFor } from '../../electron/words.ts';
import { ROOT } from '../support/sandbox.ts';

const now = new Date('2026-03-14T12:00').getTime();
const jobs = (count) => Array.from({ length: count }, (_, n) => ({ id: `job_${n}`, name: `job ${n}` }));

function view({ settings, watches, connection = 'connected', ...lists } = {}) {
  const quiet = { active: 0, degraded: 0, openEpisodes: 0, needsAttention: 0, nearestDeadline: null };
  const snapshot = {
    jobs: [],
    stacks: [],
    episodes: [],
    approvals: [],
    ...lists,
    settings: { ...DEFAULT_SETTINGS, chosenHosts: ['codex'], ...settings },
    watches: { ...quiet, ...watches },
  };
  return trayView({ connection, snapshot, launchAtLogin: false, words: wordsFor('en', 'en'), now });
}

test.each([
  [{}, 'idle', 'Nothing running'],
  [{ jobs: jobs(1) }, 'working', '1 job'],
  [{ jobs: jobs(2), settings: { paused: true } }, 'paused', 'Observing paused · 2 jobs'],
  [{ approvals: [{ id: 'a', command: 'touch x' }] }, 'attention', 'Nothing running'],
  [{ connection: 'restarting' }, 'attention', 'Runtime restarting…'],
  [{ connection: 'frozen' }, 'attention', 'Runtime not answering'],
  [{ connection: 'stopped' }, 'paused', 'Runtime stopped'],
])('%j shows as %s', (facts, state, status) => {
  expect(view(facts)).toMatchObject({ state, status });
});

test('the status line counts jobs, watches, episodes and degraded watches, and gives the nearest deadline', () => {
  const nearestDeadline = { at: new Date('2026-03-14T14:30').toISOString(), overdue: false };
  const { status } = view({ jobs: jobs(2), watches: { active: 3, openEpisodes: 1, degraded: 1, nearestDeadline } });
  expect(status).toMatch(/^2 jobs · 3 watches · 1 open episode · 1 degraded · deadline 2:30\sPM$/);
});

test('waiting proposals lead to their review', () => {
  expect(view({ proposals: 2 }).sections[1]).toEqual([
    { label: 'Review 2 proposed rules', action: { type: 'open', route: { page: 'memory' } } },
  ]);
});

test('a stack is one entry, to stop or to start', () => {
  const members = jobs(2).map((job) => ({ ...job, status: 'running', stackId: 'stack_1' }));
  const stacks = [
    { id: 'stack_2', name: 'blog', status: 'stopped', jobs: [{ status: 'stopped' }] },
    { id: 'stack_1', name: 'shop', status: 'running', jobs: members },
  ];
  const { sections } = view({ jobs: members, stacks });
  expect(
    sections[1].map(({ label, items }) => [label, ...items.slice(1).map(({ action }) => action.operation)]),
  ).toEqual([
    ['shop · running', 'stacks.down'],
    ['blog · stopped', 'stacks.up'],
  ]);
  expect(JSON.stringify(sections)).not.toContain('job 0');
});

test('an open episode leads to its source, and a long list of jobs is cut', () => {
  const episodes = [{ kind: 'failed', source: 'watch', sourceId: 'watch_1', sourceName: 'deploy' }];
  const [, problems, running] = view({ jobs: jobs(14), episodes, watches: { openEpisodes: 1 } }).sections;
  expect(problems).toEqual([
    { label: 'deploy failed', action: { type: 'open', route: { page: 'processes', id: 'watch_1' } } },
  ]);
  expect(running.map(({ label }) => label).slice(-2)).toEqual(['job 9', '4 more…']);
});

test.each(['linux', 'darwin', 'win32'])('every state has an icon on %s', (platform) => {
  const names = ['idle', 'working', 'attention', 'paused'].map((state) => trayIconName(platform, state));
  expect(names.filter((name) => !existsSync(join(ROOT, 'dist', 'icons', name)))).toEqual([]);
});
