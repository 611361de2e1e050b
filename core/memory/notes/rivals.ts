// Of two edits of one text that were made without knowing of each other, the loser waits until the user has chosen.
import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import { MioError } from '../../contract/errors.ts';
import type { Note } from '../../contract/memory.ts';
import { say } from '../../contract/message.ts';
import { changeNotes, requireNote } from './changes.ts';
import { replaceNotes, stampNote } from './meeting.ts';
import { type NoteRow, SELECT_NOTES, toNote } from './rows.ts';
import { withoutRivals } from './versions.ts';

export function notesWithRivals(store: Store): Note[] {
  return store.all<NoteRow>(`${SELECT_NOTES} WHERE rivals IS NOT NULL ORDER BY id`).map(toNote);
}

/** `choice` counts from 1, which is the present text. */
export function chooseText(mio: Mio, id: string, choice: number): Note {
  const { store } = mio;
  return store.write('memory', () => {
    const { content: present, otherTexts = [] } = toNote(requireNote(store, id));
    const content = [present, ...otherTexts][choice - 1];
    if (content === undefined)
      throw new MioError('not_found', say('{id} has no text number {choice}.', { id, choice }));
    changeNotes(mio, [id], () => ({ content }));
    const note = stampNote(store, id);
    if (note) replaceNotes(mio, [id], withoutRivals(note));
    return toNote(requireNote(store, id));
  });
}
