import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { MIGRATIONS } from '../../../core/base/store/migrations/index.ts';
import { databasePath, openStore } from '../../../core/base/store/open.ts';
import { sandbox } from '../../support/sandbox.ts';

const withNext = (sql, oldestWriter = 1) => ({
  migrations: [...MIGRATIONS, { oldestWriter, apply: (db) => db.exec(sql) }],
});
const setTheme = (box) => box.invoke('settings.update', { theme: 'dark' });

test('a migration is preceded by a backup, and an older process may go on writing after an additive one', async () => {
  const box = sandbox();
  await box.invoke('settings.update', { language: 'en' });
  openStore(box.machine, withNext('CREATE TABLE later (x)')).close();
  const [name] = readdirSync(join(box.mioHome, 'backups'));
  const backup = new Database(join(box.mioHome, 'backups', name));
  expect(backup.pragma('user_version', { simple: true })).toBe(MIGRATIONS.length);
  expect(backup.prepare('SELECT name FROM settings').pluck().all()).toEqual(['language']);
  backup.close();
  expect((await setTheme(box)).theme).toBe('dark');
});

test('an older process stops writing after a migration that forbids it', async () => {
  const box = sandbox();
  await setTheme(box);
  openStore(box.machine, withNext('CREATE TABLE later (x)', MIGRATIONS.length + 1)).close();
  await expect(setTheme(box)).rejects.toMatchObject({ code: 'store_newer' });
});

test('a failed migration leaves the database as it was', async () => {
  const box = sandbox();
  await setTheme(box);
  expect(() => openStore(box.machine, withNext('DELETE FROM settings; NOT SQL'))).toThrow('syntax error');
  expect((await box.json(['settings'])).theme).toBe('dark');
});

test('a newer database is refused and left untouched', async () => {
  const box = sandbox();
  openStore(box.machine, withNext('CREATE TABLE later (x)')).close();
  const before = readFileSync(databasePath(box.machine));
  const { stdout, code } = await box.run(['remember', 'anything', '--json']);
  expect([code, JSON.parse(stdout).error.code]).toEqual([1, 'store_newer']);
  expect(readFileSync(databasePath(box.machine)).equals(before)).toBe(true);
});

test('a write that throws is rolled back whole', () => {
  const { store } = sandbox().mio;
  const failing = () => {
    store.run("INSERT INTO settings VALUES ('theme', '\"dark\"')");
    throw new Error('halfway');
  };
  expect(() => store.write('settings', failing)).toThrow('halfway');
  expect(store.all('SELECT * FROM settings')).toEqual([]);
});

test.skipIf(process.platform === 'win32')('the database is private', async () => {
  const box = sandbox();
  await setTheme(box);
  for (const name of ['mio.db', 'mio.db-wal']) expect(statSync(join(box.mioHome, name)).mode & 0o077).toBe(0);
});
