import { ensureProject } from '../../../core/base/projects/identity.ts';
import { newId } from '../../../core/base/system/ids.ts';
import { digestTurn } from '../../../core/memory/observer/turn-indexing.ts';

/** Stores a turn as the observer would, and returns its id. It ends a second after it starts. */
export function addTurn(box, { steps = [], files = [], cwd = box.project, ...fields } = {}) {
  const { store, machine } = box.mio;
  const started_at = fields.started_at ?? machine.now();
  const row = {
    id: newId('turn'),
    project_id: ensureProject(box.mio, cwd).id,
    host: 'codex',
    session_id: 'session-1',
    origin: 'user',
    title: fields.prompt ?? 'Do the work',
    prompt: 'Do the work',
    answer: 'Done.',
    outcome: 'success',
    verification: 'unchecked',
    tool_calls: steps.length,
    tool_errors: steps.filter((step) => step.error).length,
    steps: JSON.stringify(steps),
    files: JSON.stringify(files),
    input_tokens: 100,
    output_tokens: 10,
    cwd,
    started_at,
    ended_at: started_at + 1000,
    updated_at: machine.now(),
    ...fields,
  };
  const names = Object.keys(row);
  store.write('turns', () => {
    store.run(`INSERT INTO turns (${names}) VALUES (${names.map((name) => `@${name}`)})`, row);
    digestTurn(box.mio, row.id);
  });
  return row.id;
}

export const failed = (command, error) => ({ type: 'command', command, exitCode: 1, error });

/** `passed` of `total` turns on one prompt end with a passing check, and the rest with a failing one. */
export function addRecord(box, host, prompt, passed, total) {
  for (let at = 0; at < total; at++) addTurn(box, { host, prompt, verification: at < passed ? 'passed' : 'failed' });
}
