// Notes that an older Mio stored with what today's rules call a secret. Someone wrote them on purpose, so the user decides.
import { redact, redactJson } from '../../base/redaction/redact.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import type { Note, NoteChanges } from '../../contract/memory.ts';
import { changeNotes } from './changes.ts';
import { losesSecret } from './fields.ts';
import { type NoteRow, noteRow, toNote } from './rows.ts';

const redactedJson = (json: string) => JSON.stringify(redactJson(JSON.parse(json)));

function redactedFields({ content, tags, paths, cues }: NoteRow) {
  return { content: redact(content), tags: redactedJson(tags), paths: redactedJson(paths), cues: redactedJson(cues) };
}

function holdsSecret(note: NoteRow): boolean {
  const { content, tags, paths, cues } = toNote(note);
  return losesSecret(content, tags, paths, cues);
}

/** Call it inside a write. */
export function reviewIfSecret(store: Store, id: string): void {
  const note = noteRow(store, id);
  if (note && holdsSecret(note)) store.insertNew('notes_to_review', { id });
}

/** As they would read without their secrets. */
export function notesWithSecrets(store: Store): Note[] {
  return store
    .all<{ id: string }>('SELECT id FROM notes_to_review JOIN notes USING (id) ORDER BY created_at')
    .flatMap(({ id }) => noteRow(store, id) ?? [])
    .filter(holdsSecret)
    .map((note) => toNote({ ...note, ...redactedFields(note) }));
}

export function keepSecrets({ store }: Mio, ids: string[]): { kept: number } {
  const sql = 'DELETE FROM notes_to_review WHERE id IN (SELECT value FROM json_each(?))';
  return { kept: store.write('memory', () => store.run(sql, JSON.stringify(ids)).changes) };
}

export function redactNotes(mio: Mio, ids: string[]): NoteChanges {
  return changeNotes(mio, ids, (note) => ({
    ...redactedFields(note),
    inherited: note.inherited && redactedJson(note.inherited),
  }));
}
