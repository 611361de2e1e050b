import { ensureProject } from '../../../core/base/projects/identity.ts';
import { indexNote } from '../../../core/memory/notes/indexing.ts';
import { digestTurn } from '../../../core/memory/observer/turn-indexing.ts';

let serial = 0;

function insert(store, table, row) {
  const columns = Object.keys(row);
  store.run(`INSERT INTO ${table} (${columns}) VALUES (${columns.map((column) => `@${column}`)})`, row);
}

export const ran = (command, exitCode = 0, error = undefined) => ({ type: 'command', command, exitCode, error });
export const edited = (path) => ({ type: 'edit', path });

/** Stores and indexes a turn as the observer would. Other fields are columns. Returns its id. */
export function addTurn({ mio, project }, { steps = [], cwd = project, ...fields }) {
  const id = `turn_${(++serial).toString(16).padStart(16, '0')}`;
  const time = fields.started_at ?? mio.machine.now() - 3_600_000 + serial;
  mio.store.write('turns', () => {
    insert(mio.store, 'turns', {
      id,
      project_id: fields.project_id ?? ensureProject(mio, cwd).id,
      host: 'codex',
      session_id: `session-${serial}`,
      origin: 'user',
      title: (fields.prompt ?? '').slice(0, 60),
      prompt: '',
      answer: 'Done.',
      outcome: 'success',
      verification: 'unchecked',
      tool_calls: steps.length,
      tool_errors: steps.filter((step) => step.exitCode).length,
      steps: JSON.stringify(steps),
      files: JSON.stringify(steps.flatMap((step) => step.path ?? [])),
      input_tokens: 0,
      output_tokens: 0,
      cwd,
      branch: 'main',
      started_at: time,
      ended_at: time,
      updated_at: time,
      ...fields,
    });
    digestTurn(mio, id);
  });
  return id;
}

/** For filling a store: no redaction and no duplicate check. Other fields are columns. Returns its id. */
export function addNote({ mio, project }, fields) {
  const id = `mem_${(++serial).toString(16).padStart(12, '0')}`;
  const time = fields.created_at ?? mio.machine.now();
  mio.store.write('memory', () => {
    const projectId = fields.project_id ?? ensureProject(mio, project).id;
    insert(mio.store, 'notes', {
      id,
      project_id: projectId,
      kind: 'note',
      created_at: time,
      updated_at: time,
      ...fields,
    });
    indexNote(mio, id);
  });
  return id;
}
