import { text } from '../turns/fields.ts';
import type { Query } from './transcripts.ts';

/** A host's own query command takes no parameters, so values go into the text. */
export function sqlString(value: string): string {
  // A NUL would end the statement.
  return `'${value.replaceAll("'", "''").replaceAll('\0', "' || char(0) || '")}'`;
}

/** Those of the wanted columns that this version of the host has, as a list to select. */
export function knownColumns(query: Query, table: string, wanted: string[]): string {
  const present = query(`SELECT name FROM pragma_table_info(${sqlString(table)})`).map(({ name }) => name);
  return wanted.filter((name) => present.includes(name)).join(', ');
}

export function tableNames(query: Query): Set<string> {
  return new Set(query("SELECT name FROM sqlite_master WHERE type = 'table'").map(({ name }) => text(name)));
}
