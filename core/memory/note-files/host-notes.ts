// The notes that were read from a host's own memory, here or in the home that they were imported from.
import { extraFields } from '../../base/store/extra-fields.ts';
import { derivedId } from '../../base/system/ids.ts';
import type { NoteRow } from '../notes/rows.ts';

export const FROM_HOST_MEMORY = "host IS NOT NULL AND extra ->> 'filePrint' IS NOT NULL";

export const printOf = (text: string): string => derivedId('print', text);

/** Words that were changed in Mio are the user's, which no file overwrites or takes away. */
export function isEdited({ extra, content }: Pick<NoteRow, 'extra' | 'content'>): boolean {
  return extraFields(extra).filePrint !== printOf(content);
}
