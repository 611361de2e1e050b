import { text } from '../turns/fields.ts';
import type { Query } from './transcripts.ts';

/** A host's own query command takes no parameters, so values go into the text. */
export function sqlString(value: string): string {
  return `'${value.replaceAll("'", "''")}'`;
}

export function tableNames(query: Query): Set<string> {
  return new Set(query("SELECT name FROM sqlite_master WHERE type = 'table'").map(({ name }) => text(name)));
}
