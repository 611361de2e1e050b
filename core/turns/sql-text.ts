import type { Query } from '../hosts/transcripts.ts';
import { text } from './fields.ts';

/** A host's own query command takes no parameters, so values go into the text. */
export function sqlString(value: string): string {
  return `'${value.replaceAll("'", "''")}'`;
}

export function tableNames(query: Query): Set<string> {
  return new Set(query("SELECT name FROM sqlite_master WHERE type = 'table'").map(({ name }) => text(name)));
}
