import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { sqlString } from '../../core/agents/adapter/sql-text.ts';

test.each(["it's", 'a\0b', "'\0'; --", ''])('%j comes back from SQL as it went in', (value) => {
  const db = new Database(':memory:');
  expect(
    db
      .prepare(`SELECT ? = ${sqlString(value)}`)
      .pluck()
      .get(value),
  ).toBe(1);
  db.close();
});
