// What other folders may do to notes beyond `changeNotes`. Call each inside a write.
import { extraFields } from '../../base/store/extra-fields.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { SqlValue, Store } from '../../base/store/store.ts';
import { requireNote } from './changes.ts';
import { indexNote } from './indexing.ts';

/** Adds a note that was made elsewhere, unless its id is taken. Returns whether it went in. */
export function adoptNote(mio: Mio, row: Record<string, SqlValue>): boolean {
  const isNew = mio.store.insertNew('notes', row);
  if (isNew) indexNote(mio, String(row.id));
  return isNew;
}

/** Adds to the fields that a note has beyond its columns, or with undefined removes one. */
export function annotateNote({ store }: Mio, id: string, fields: Record<string, unknown>): void {
  const extra = JSON.stringify({ ...extraFields(requireNote(store, id).extra), ...fields });
  store.run('UPDATE notes SET extra = ? WHERE id = ?', extra === '{}' ? null : extra, id);
}

export function setReuseCount(store: Store, id: string, count: number): void {
  store.run('UPDATE notes SET reuse_count = ? WHERE id = ?', count, id);
}
