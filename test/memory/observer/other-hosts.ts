import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Database from 'better-sqlite3';
import { expect } from 'vitest';
import { jsonLines, observeOnce, storedTurns } from './samples.ts';

const START = Date.now() - 3_600_000;
let ticks = 0;
export const tick = () => START + 2000 * ticks++;
export const iso = () => new Date(tick()).toISOString();

export async function read(box) {
  box.clock.offset = 60_000;
  expect(await observeOnce(box)).toMatchObject({ warnings: [] });
  return storedTurns(box);
}

export function database(box, path, schema) {
  mkdirSync(dirname(join(box.home, path)), { recursive: true });
  const db = new Database(join(box.home, path)).exec(`PRAGMA synchronous = OFF; ${schema}`);
  const insert = (table, row) => {
    const values = Object.values(row).map((value) => (typeof value === 'object' ? JSON.stringify(value) : value));
    db.prepare(`INSERT INTO ${table} (${Object.keys(row)}) VALUES (${values.map(() => '?')})`).run(values);
  };
  return { db, insert };
}

export const threadId = (number) => `01a292e4-d500-7000-8000-${`${number}`.padStart(12, '0')}`;

/** Writes one of Codex's rollouts, in the format without items. */
export function rollout(box, number, meta = {}, suffix = '') {
  const lines = [];
  const id = threadId(number);
  const thread = {
    lines,
    line(type, payload) {
      lines.push({ timestamp: iso(), type, payload });
      return thread;
    },
    event: (type, more) => thread.line('event_msg', { type, ...more }),
    begin: (turn_id = threadId(1000 + ticks)) => thread.event('task_started', { turn_id }),
    ask: (message) => thread.event('user_message', { message }),
    inject: (text) => thread.line('response_item', { type: 'message', role: 'user', content: [{ text }] }),
    tool: (name, input, output) =>
      thread
        .line('response_item', { type: 'function_call', call_id: name, name, arguments: JSON.stringify(input) })
        .line('response_item', { type: 'function_call_output', call_id: name, output: JSON.stringify(output) }),
    answer: (message = 'Done.') =>
      thread.event('agent_message', { message }).event('task_complete', { last_agent_message: message }),
    turn: (prompt, turnId) => thread.begin(turnId).ask(prompt).answer(),
    save() {
      box.write(`.codex/sessions/2026/01/01/rollout-${id}${suffix}.jsonl`, jsonLines(lines));
      return thread;
    },
  };
  return thread.line('session_meta', { id, cwd: box.project, ...meta });
}
