import { copyFileSync, mkdirSync } from 'node:fs';
import Database from 'better-sqlite3';
import { describe, expect, test } from 'vitest';
import { MIGRATIONS } from '../../../core/base/store/migrations/index.ts';
import { databasePath } from '../../../core/base/store/open.ts';
import { sandbox } from '../../support/sandbox.ts';
import { fixturePath } from './fixtures.ts';

function withFixture(version) {
  const box = sandbox();
  mkdirSync(box.mioHome);
  copyFileSync(fixturePath(version), databasePath(box.machine));
  // Back to when it was written, so that nothing in it has expired.
  box.clock.offset = box.mio.store.get('SELECT max(created_at) AS at FROM events').at - Date.now();
  return box;
}

/** Without comments and layout, which may change. */
function schemaOf({ mio }) {
  return mio.store
    .all('SELECT sql FROM sqlite_schema WHERE sql IS NOT NULL ORDER BY name')
    .map(({ sql }) => sql.replace(/--.*/g, '').replace(/\s+/g, ' '));
}

const versions = MIGRATIONS.map((_, index) => index + 1);

describe.each(versions)('a database of format %i', (version) => {
  test('is migrated to the schema that a new one gets', () => {
    const advice = 'The schema has changed. Add a migration, then run test/base/store/write-fixture.ts';
    expect(schemaOf(sandbox()), advice).toEqual(schemaOf(withFixture(version)));
  });

  test('opens whole, is searched by its own index, and takes new notes', async () => {
    const fixture = new Database(fixturePath(version), { readonly: true });
    expect(fixture.pragma('user_version', { simple: true })).toBe(version);
    fixture.close();

    const box = withFixture(version);
    const all = (operation, input = {}) => box.invoke(operation, { all: true, ...input });
    const found = async (query, type) => (await all('memory.search', { query, types: [type] })).results;
    expect((await box.invoke('settings.get')).theme).toBe('dark');
    expect(await found('cents', 'note')).toMatchObject([{ kind: 'decision', tags: ['money'], pinned: true }]);
    expect(await found('测试', 'note')).toMatchObject([{ content: '提交之前先运行测试', project: null }]);
    expect(await found('checkout', 'turn')).toMatchObject([{ host: 'claude-code', verification: 'passed' }]);
    expect(await found('roundTotal', 'fix')).toMatchObject([{ project: 'shop-api' }]);
    expect((await all('jobs.list')).jobs).toMatchObject([{ name: 'build', exitCode: 3, matches: 1 }]);
    expect((await all('watches.list', { includeClosed: true })).watches).toMatchObject([
      { name: 'deploy', taskState: 'succeeded' },
    ]);
    const types = (await all('events.list')).events.map(({ type }) => type);
    expect(types).toEqual(expect.arrayContaining(['match', 'exit', 'succeeded']));
    expect((await all('loops.list', { includeEnded: true })).loops).toMatchObject([{ prompt: 'Look at the canary' }]);
    expect((await all('goals.list', { includeEnded: true })).goals).toMatchObject([{ objective: 'Ship the checkout' }]);
    expect((await all('handoffs.list')).handoffs).toHaveLength(1);

    await box.invoke('memory.record', { content: 'Refunds are paid in cents too' });
    expect(await found('cents', 'note')).toHaveLength(2);
    expect(box.mio.store.db.pragma('integrity_check', { simple: true })).toBe('ok');
    expect(box.mio.store.all('PRAGMA foreign_key_check')).toEqual([]);
  });
});
