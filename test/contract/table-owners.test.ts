import { globSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';

const CORE = join(import.meta.dirname, '../../core');

/** Migrations, and what copies or moves the rows of every table without regard to their meaning. */
const WHOLE_STORE = [
  /^base\/store\/migrations\//,
  /^base\/projects\/(merge|revert)\.ts$/,
  /^manage\/data\/(portable|go-back|salvage|redact-rows)\.ts$/,
];

const WRITE =
  /\b(?:(?:INSERT|REPLACE)(?: OR \w+)?\s+INTO|(?<!DO )UPDATE(?: OR \w+)?|DELETE(?:\s+FROM)?)\s+"?((?:\w|\$\{[^}]*\})+)|\.insertNew\(\s*(?:'(\w+)'|\w)/g;

/** A table that is named by a variable may be any that the file mentions as a string, a key or after FROM. */
function tablesWritten(source, tables) {
  const isMentioned = (table) => new RegExp(`'${table}'|^ *${table}: '|['\`]FROM ${table}\\b`, 'm').test(source);
  // Topics share their names with tables.
  source = source.replace(/\.write\((?:'\w+'|\[[^\]]*\])|topics\.includes\('\w+'\)/g, '');
  return [...source.matchAll(WRITE)].flatMap(([, inSql, inCall]) => {
    const name = inSql ?? inCall ?? '';
    if (/^(\$\{[^}]*\})?$/.test(name)) return tables.filter(isMentioned);
    const pattern = new RegExp(`^${name.replace(/\$\{[^}]*\}/g, '\\w+')}$`);
    return tables.filter((table) => pattern.test(table));
  });
}

test('the scan sees a write however its table is named', () => {
  const tables = ['notes', 'turns', 'note_terms', 'jobs'];
  const written = (source) => tablesWritten(source.replaceAll('#', '$'), tables);
  expect(written('INSERT OR IGNORE INTO notes SELECT * FROM turns ON CONFLICT DO UPDATE SET a = 1')).toEqual(['notes']);
  expect(written("store.insertNew('turns', row); `UPDATE #{type}_terms`")).toEqual(['turns', 'note_terms']);
  expect(written("store.write('jobs', () => ['notes'].map((table) => `DELETE FROM \"#{table}\"`))")).toEqual(['notes']);
});

test('each table is written by one folder', () => {
  const { store } = sandbox().mio;
  const tables = store.all("SELECT name FROM sqlite_schema WHERE type = 'table'").map(({ name }) => name);
  const writes = globSync('**/*.ts', { cwd: CORE })
    .map((file) => file.replaceAll('\\', '/'))
    .filter((file) => !WHOLE_STORE.some((exception) => exception.test(file)))
    .flatMap((file) => tablesWritten(readFileSync(join(CORE, file), 'utf8'), tables).map((table) => ({ table, file })));
  const folderOf = ({ file }) => posix.dirname(file).split('/').slice(0, 2).join('/');
  const byTable = Map.groupBy(writes, ({ table }) => table);
  expect(byTable.get('notes').map(folderOf)).toContain('memory/notes');
  const shared = [...byTable]
    .filter(([, writers]) => new Set(writers.map(folderOf)).size > 1)
    .map(([table, writers]) => `${table}: ${[...new Set(writers.map(({ file }) => file))].join(', ')}`);
  expect(shared).toEqual([]);
});
