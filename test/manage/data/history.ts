import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { claudeSession } from '../../memory/observer/samples.ts';

/** Writes a Claude Code session of finished turns, each `[prompt, answer]`, a minute apart from `start`. */
export function writeSession(box, sessionId, turns, { cwd = box.project, start = Date.now() - 3_600_000 } = {}) {
  const lines = turns.flatMap(([prompt, answer], n) => {
    const session = claudeSession(box, { id: sessionId, cwd, time: start + n * 60_000 });
    // Written again, the same session has the same turns.
    return [session.prompt(prompt, { uuid: `${sessionId}-${n}` }), session.answer(answer)];
  });
  return claudeSession(box, { id: sessionId }).write(lines);
}

/** The files in MIO_HOME whose bytes hold `word`. Closing a file drops this process's SQLite locks on it. */
export function filesHolding(box, word) {
  box.mio.close();
  return readdirSync(box.mioHome, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && readFileSync(join(entry.parentPath, entry.name)).includes(word))
    .map(({ name }) => name);
}

export const DAY_MS = 86_400_000;

export const prompts = (box) => box.mio.store.all('SELECT prompt FROM turns ORDER BY prompt').map((row) => row.prompt);
export const notes = (box) => box.mio.store.all('SELECT content FROM notes ORDER BY content').map((row) => row.content);
export const remember = async (box, content, fields = {}, cwd = box.project) =>
  (await box.invoke('memory.record', { content, ...fields }, { cwd })).id;

export async function exportOf(box) {
  return (await box.invoke('data.export', { path: join(box.home, 'all.jsonl'), overwrite: true })).path;
}

/** Leaves nothing of the database readable. */
export function destroyDatabase(box) {
  box.mio.close();
  writeFileSync(join(box.mioHome, 'mio.db'), 'garbage '.repeat(1000));
}
