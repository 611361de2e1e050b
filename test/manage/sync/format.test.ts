import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, sandbox } from '../../support/sandbox.ts';
import { joining, linked, tamper } from './machines.ts';

/** A remote as two machines left it. Never write it anew: users' remotes are like it. */
const FIXTURE = join(ROOT, 'test/fixtures/sync-format-1');

test('a remote of format 1 is read whole, and nothing in it is taken for an edit', async () => {
  const { remote } = await linked('founder');
  tamper(remote, Object.fromEntries(readdirSync(FIXTURE).map((name) => [name, readFileSync(join(FIXTURE, name))])));
  const box = await joining(remote, 'reader', 'format one');
  expect(await box.sync()).toMatchObject({
    sent: 0,
    link: { damaged: [], machines: [{ name: 'laptop' }, { name: 'server' }] },
    conflicts: [{ content: 'Deploy on Friday', otherTexts: ['Deploy on Tuesday'], tags: ['release'] }],
  });
  const { store } = box.mio;
  expect(store.all('SELECT content, kind, pinned FROM notes ORDER BY content')).toEqual([
    { content: 'Deploy on Friday', kind: 'note', pinned: 0 },
    { content: 'From now on, always use pnpm instead of npm.', kind: 'rule', pinned: 0 },
    { content: 'Prices are in cents', kind: 'note', pinned: 1 },
  ]);
  for (const table of ['turns', 'fixes', 'sayings', 'note_twins'])
    expect(store.all(`SELECT 1 FROM ${table}`)).toHaveLength(1);
  expect(await box.invoke('settings.get')).toMatchObject({ excludedHosts: ['pi'] });
  await box.invoke('data.export', { path: join(box.home, 'all.jsonl') });
  expect(await box.sync()).toMatchObject({ sent: 0 });
});

// Once released, a new column needs a higher FORMAT, since an older Mio refuses its lines.
test.each(
  Object.entries({
    notes: `archived_at branch content created_at cues extra fingerprint host id inherited kind machine paths pinned
      project_id reuse_count rivals session_id superseded_by tags twins updated_at versions`,
    turns: `agent_id answer branch checks commits cwd ended_at files headless host host_title id imported_from
      input_tokens machine model origin outcome output_tokens passages project_id prompt pull_requests renamed revision
      session_id source_rank started_at steps title tool_calls tool_errors undone updated_at verification`,
    sayings: `created_at decisions dismissed force host id occasion outlived project_id quote revision rule_id session_id
      turn_id worded`,
    dismissed_fixes: 'decisions id pitfall_id',
  }),
)('the columns of %s are those of format 1', (table, columns) => {
  const stored = sandbox().mio.store.columns(table);
  expect(stored.filter((name) => name !== 'seq').sort()).toEqual(columns.split(/\s+/));
});
