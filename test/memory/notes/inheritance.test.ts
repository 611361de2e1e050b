import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { memoryTables } from '../../../core/base/store/migrations/001/memory.ts';
import { upgradeNotes } from '../../../core/base/store/migrations/002/notes.ts';
import { sandbox } from '../../support/sandbox.ts';

function notes() {
  const box = sandbox();
  let count = 0;
  return {
    box,
    record: async (fields) => (await box.invoke('memory.record', { content: `Note ${++count}`, ...fields })).id,
    async standing(id) {
      const { pinned, kind, tags, paths, cues } = (await box.invoke('memory.get', { id })).note;
      return { pinned, kind, tags, paths, cues };
    },
  };
}

const PLAIN = { pinned: false, kind: 'note', tags: ['own'], paths: [], cues: ['own cue'] };
const RICH = { pinned: true, kind: 'decision', tags: ['own', 'db'], paths: ['package.json'], cues: ['install fails'] };

test.each(['project', 'global'])(
  'a merge into a %s note keeps everything, and undoing gives it back',
  async (scope) => {
    const { box, record, standing } = notes();
    const [kept, gone] = [await record({ ...PLAIN, scope }), await record(RICH)];
    await box.invoke('memory.merge', { ids: [kept, gone] });
    expect(await standing(kept)).toEqual({ ...RICH, cues: ['install fails', 'own cue'] });
    await box.invoke('memory.restore', { ids: [gone] });
    expect([await standing(kept), await standing(gone)]).toEqual([PLAIN, RICH]);
  },
);

test('undoing one of several merges leaves what the others gave, and what the user changed since', async () => {
  const { box, record, standing } = notes();
  const [kept, first] = [await record(PLAIN), await record(RICH)];
  const second = await record({ kind: 'problem', pinned: true, tags: ['db'] });
  await box.invoke('memory.merge', { ids: [kept, first] });
  await box.invoke('memory.merge', { ids: [kept, second] });
  await box.invoke('memory.edit', { ids: [kept], addTags: ['later'] });
  await box.invoke('memory.restore', { ids: [first] });
  expect(await standing(kept)).toEqual({ ...PLAIN, pinned: true, kind: 'problem', tags: ['own', 'db', 'later'] });
  await box.invoke('memory.edit', { ids: [kept], kind: 'preference' });
  await box.invoke('legacy.archive', { ids: [second], restore: true });
  expect(await standing(kept)).toEqual({ ...PLAIN, kind: 'preference', tags: ['own', 'later'] });
});

test('a note keeps its own pin and kind through a merge and its undoing', async () => {
  const { box, record, standing } = notes();
  const [kept, gone] = [await record(RICH), await record({ ...RICH, kind: 'problem' })];
  await box.invoke('memory.merge', { ids: [kept, gone] });
  expect(await standing(kept)).toEqual(RICH);
  await box.invoke('memory.restore', { ids: [gone] });
  expect(await standing(kept)).toEqual(RICH);
});

test('reinstating a superseded note takes back its pin and paths', async () => {
  const { box, record, standing } = notes();
  const old = await record(RICH);
  const successor = await record({ ...PLAIN, supersedes: old });
  expect(await standing(successor)).toEqual({ ...PLAIN, pinned: true, paths: RICH.paths });
  await box.invoke('memory.supersede', { ids: [old], by: null });
  expect(await standing(successor)).toEqual(PLAIN);
});

test("forgetting a note takes its words from its heir's heir, also in a store that imported them", async () => {
  const { box, record } = notes();
  const first = await record(RICH);
  const second = await record({ supersedes: first });
  const third = await record(PLAIN);
  await box.invoke('memory.merge', { ids: [third, second] });
  const { path } = await box.invoke('data.export', { path: 'all.jsonl' });
  const other = notes();
  await other.box.invoke('data.import', { path });
  await other.box.invoke('data.forget', { ids: [first] });
  expect(await other.standing(third)).toEqual({ ...PLAIN, pinned: true });
  expect(JSON.stringify(other.box.mio.store.all('SELECT * FROM notes'))).not.toContain('install fails');
});

test('the upgrade works out which cues were handed on', () => {
  const db = new Database(':memory:');
  db.exec(`CREATE TABLE projects (id TEXT PRIMARY KEY); ${memoryTables}
    INSERT INTO notes (id, cues, superseded_by, archived_at, extra, kind, content, created_at, updated_at)
    SELECT *, 'note', '', 0, 0 FROM (VALUES ('heir', '["a","b","own"]', NULL, NULL, NULL),
      ('old', '["a","x"]', 'heir', NULL, NULL), ('twin', '["b"]', NULL, 1, '{"archiveReason":"merged into heir"}'))`);
  upgradeNotes(db);
  const [heir, ...others] = db.prepare('SELECT inherited FROM notes ORDER BY seq').pluck().all();
  expect(others).toEqual([null, null]);
  expect(JSON.parse(heir)).toEqual([
    { from: 'old', by: 'superseding', tags: [], paths: [], cues: ['a'], pinned: false },
    { from: 'twin', by: 'merging', tags: [], paths: [], cues: ['b'], pinned: false },
  ]);
  db.close();
});
