import { copyFileSync, renameSync, writeFileSync } from 'node:fs';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { listBackups, newBackupPath } from '../../../core/base/store/backups.ts';
import { migrate } from '../../../core/base/store/migrate.ts';
import { MIGRATIONS } from '../../../core/base/store/migrations/index.ts';
import { redactAnew } from '../../../core/manage/data/redact-anew.ts';
import { indexNote } from '../../../core/memory/notes/indexing.ts';
import { digestTurn } from '../../../core/memory/observer/turn-indexing.ts';
import { addTurn } from '../../memory/recall/history.ts';
import { sandbox } from '../../support/sandbox.ts';
import { destroyDatabase, filesHolding, notes, prompts, remember } from './history.ts';

const [IN_TURN, IN_NOTE] = ['zq8vk2mw4xplumb', 'jw7rt3yh9quokka'];
const LOGIN = `mysql -u root -p${IN_TURN} shop`;
const TABLES = ['projects', 'project_roots', 'notes', 'turns', 'fixes', 'search_totals'];

function rewriteInFirstSchema({ mio }) {
  const path = mio.store.db.name;
  mio.close();
  const db = new Database(`${path}.old`);
  db.pragma('secure_delete = ON');
  migrate(db, MIGRATIONS.slice(0, 1), () => {});
  db.prepare('ATTACH ? AS later').run(path);
  for (const table of [...TABLES, 'note_terms', 'turn_terms', 'fix_terms']) {
    const columns = db.pragma(`main.table_info(${table})`).map(({ name }) => name);
    db.exec(`INSERT INTO main.${table} SELECT ${columns} FROM later.${table}`);
  }
  for (const type of ['note', 'turn', 'fix']) {
    db.exec(`INSERT INTO main.${type}_index (rowid, terms) SELECT id, shelf || terms FROM main.${type}_terms`);
  }
  db.close();
  renameSync(`${path}.old`, path);
  copyFileSync(path, newBackupPath({ ...mio.machine, now: () => Date.now() - 60_000 }, 'daily'));
}

/** A home, with a backup, as a release that knew no such secrets left it. */
async function olderHome() {
  const box = sandbox();
  const { mio } = box;
  const leaky = await remember(box, 'Leaky');
  await remember(box, 'Set MAX_TOKEN=200000 in staging');
  addTurn(box, { prompt: 'Leaky' });
  const steps = [
    { type: 'command', command: LOGIN, exitCode: 1, error: 'Error: cannot reach the walrus server' },
    { type: 'edit', path: 'my.cnf' },
    { type: 'command', command: LOGIN, exitCode: 0 },
  ];
  mio.store.write([], () => {
    const turn = [`Connect with ${LOGIN}`, `Connect with ${LOGIN.slice(0, 19)}…`, JSON.stringify(steps)];
    digestTurn(mio, mio.store.get('UPDATE turns SET prompt = ?, title = ?, steps = ? RETURNING id', ...turn).id);
    mio.store.run('UPDATE notes SET content = ? WHERE id = ?', `Log in with mysql -p${IN_NOTE}`, leaky);
    indexNote(mio, leaky);
  });
  rewriteInFirstSchema(box);
  expect(filesHolding(box, IN_TURN)).toHaveLength(2);
  return { box, leaky };
}

const found = async (box, query) => (await box.invoke('memory.search', { query })).results.map(({ type }) => type);

test('the upgrade redacts turns, their fixes and their index, in backups that keep their format', async () => {
  const { box } = await olderHome();
  await redactAnew(box.mio, () => false);
  expect(prompts(box)).toEqual(['Connect with mysql -u root -p[redacted] shop']);
  expect(box.mio.store.get('SELECT title FROM turns').title).toMatch(/^Connect with mysql -u root /);
  expect(await found(box, 'walrus')).toContain('fix');
  expect(await found(box, 'connect')).toContain('turn');
  expect(filesHolding(box, IN_TURN.slice(0, 7))).toEqual([]);
  const formats = listBackups(box.machine).map(({ path }) => {
    const db = new Database(path);
    const format = db.pragma('user_version', { simple: true });
    db.close();
    return format;
  });
  expect(formats).toEqual([1, 1]);

  destroyDatabase(box);
  await box.invoke('data.restore');
  await redactAnew(box.mio, () => false);
  expect(await found(box, 'connect')).toContain('turn');
});

test('it goes on where it was stopped, and past a damaged backup', async () => {
  const { box } = await olderHome();
  writeFileSync(newBackupPath(box.machine, 'manual'), IN_TURN.repeat(100));
  let calls = 0;
  for (; box.mio.store.get('SELECT 1 FROM redaction_cursor') && calls < 200; calls++) {
    await redactAnew(box.mio, () => true);
    box.mio.close();
  }
  expect(calls).toBeGreaterThan(3);
  expect(filesHolding(box, IN_TURN)).toEqual([]);
});

test('a note with a secret is listed without it, and changes only when the user says so', async () => {
  const { box, leaky } = await olderHome();
  await redactAnew(box.mio, () => false);
  const content = 'Log in with mysql -p[redacted]';
  expect((await box.invoke('memory.secrets')).notes).toMatchObject([{ id: leaky, content }]);
  expect((await box.invoke('events.list')).events).toMatchObject([{ sourceId: 'secrets' }]);
  expect(notes(box)[0]).toContain(IN_NOTE);

  await box.invoke('memory.redact', { ids: [leaky] });
  expect(notes(box)).toEqual([content, 'Set MAX_TOKEN=200000 in staging']);
  expect((await box.invoke('memory.secrets')).notes).toEqual([]);
  expect(filesHolding(box, IN_NOTE)).toEqual([]);
});

test('a note that is kept is listed no more', async () => {
  const { box, leaky } = await olderHome();
  await redactAnew(box.mio, () => false);
  expect(await box.invoke('memory.keepSecrets', { ids: [leaky] })).toEqual({ kept: 1 });
  expect((await box.invoke('memory.secrets')).notes).toEqual([]);
  expect(notes(box)[0]).toContain(IN_NOTE);
});

test('a note that loses a secret says so, in whichever field', async () => {
  const box = sandbox();
  const record = (input) => box.invoke('memory.record', input);
  const plain = await record({ content: 'Set MAX_TOKEN=200000, or write [redacted]' });
  expect(plain.redacted).toBe(false);
  expect((await record({ content: LOGIN })).redacted).toBe(true);
  expect((await record({ content: 'Use the shop database', cues: [LOGIN] })).redacted).toBe(true);
  expect((await box.invoke('memory.edit', { ids: [plain.id], content: `Try ${LOGIN}` })).redacted).toBe(true);
});
