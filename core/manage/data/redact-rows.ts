// Applies today's redaction to stored rows. It works on any schema, so that an older Mio can still open its backups.

import { redactMessage } from '../../base/redaction/message.ts';
import { redact, redactJson } from '../../base/redaction/redact.ts';
import type { Store } from '../../base/store/store.ts';
import { decoded, encoded, word } from '../../contract/message.ts';

type Redactor = (stored: string) => string | null;

const text: Redactor = redact;

const message: Redactor = (stored) => {
  const before = decoded(stored);
  const after = redactMessage(before);
  return word(after) === word(before) ? stored : encoded(after);
};

const json: Redactor = (stored) => {
  const value: unknown = JSON.parse(stored);
  const redacted = JSON.stringify(redactJson(value));
  return redacted === JSON.stringify(value) ? stored : redacted;
};

/** With a mark in it, a job would run another command. */
const recipe: Redactor = (stored) => (json(stored) === stored ? stored : null);

/** What the first schema stored of others' words, but for notes. */
const COLUMNS: Record<string, Record<string, Redactor>> = {
  turns: { title: text, prompt: text, answer: text, steps: json },
  events: { source_name: message, text: message, data: json },
  episodes: { source_name: message, text: message, note: text, data: json },
  jobs: { name: text, command: text, recipe },
  command_requests: { command: text, reason: message },
  watches: { name: text, target: text, objective: text, detail: message },
  inbox: { text },
  wakes: { text },
  loops: { prompt: text },
  goals: { objective: text, check_command: text, reason: message },
  handoffs: { text, parts: json },
  traces: { payload: json, extra: json },
  reuses: { notes: text },
  ideas: {
    goal: text,
    title: text,
    description: text,
    extra: json,
    context: text,
    constraints: json,
  },
  legacy_records: { record: json },
};

export const REDACTED_TABLES = Object.keys(COLUMNS);

/** Deletes what was derived from a turn. Where the database is used again, it is derived anew. */
function dropDerived(store: Store, seq: number): void {
  const turn = store.get<{ id: string }>('SELECT id FROM turns WHERE seq = ?', seq);
  if (!turn) return;
  const fixes = 'FROM fixes WHERE turn_id = @id OR failed_turn_id = @id';
  store.run(
    `DELETE FROM turn_terms WHERE seq IN (SELECT seq FROM turns WHERE id IN (SELECT @id UNION SELECT turn_id ${fixes}))`,
    turn,
  );
  store.run(`UPDATE recalls SET reason = NULL WHERE record_id IN (SELECT @id UNION SELECT id ${fixes})`, turn);
  store.run(`DELETE ${fixes}`, turn);
}

/** A title may end inside a secret, where no rule knows it any more. */
function retitle(store: Store, rowid: number, oldPrompt: string): void {
  const turn = store.get<{ title: string; prompt: string }>('SELECT title, prompt FROM turns WHERE seq = ?', rowid);
  const lastWord = /\S+(?=…$)/.exec(turn?.title ?? '');
  if (!turn || !lastWord || turn.prompt.includes(lastWord[0]) || !oldPrompt.includes(lastWord[0])) return;
  store.run('UPDATE turns SET title = ? WHERE seq = ?', `${turn.title.slice(0, lastWord.index)}…`, rowid);
}

/** Call it inside a write. */
export function redactRows(store: Store, table: string, rowids: number[]): void {
  const present = store.columns(table);
  const columns = Object.entries(COLUMNS[table] ?? {}).filter(([name]) => present.includes(name));
  const select = `SELECT ${columns.map(([name]) => name)} FROM ${table} WHERE rowid = ?`;
  for (const rowid of rowids) {
    const row = store.get<Record<string, string | null>>(select, rowid) ?? {};
    let hasChanged = false;
    for (const [name, redactor] of columns) {
      const stored = row[name];
      const redacted = stored && redactor(stored);
      if (redacted === stored) continue;
      store.run(`UPDATE ${table} SET ${name} = ? WHERE rowid = ?`, redacted ?? null, rowid);
      hasChanged = true;
    }
    if (!hasChanged || table !== 'turns') continue;
    retitle(store, rowid, row.prompt ?? '');
    dropDerived(store, rowid);
  }
}
