import type { Store } from '../../base/store/store.ts';
import { clip, oneLine } from '../../base/system/text.ts';
import type { RecordedNote } from '../../contract/memory.ts';
import { corporaOf } from '../index/corpus.ts';
import { parseQuery } from '../index/query.ts';
import { candidates, weigh } from '../index/retrieve.ts';
import { similarity, termSet } from '../terms/similarity.ts';
import { outdatedNotes } from './outdated.ts';
import { IS_CURRENT, IS_OWN, type NoteRow, SELECT_NOTES } from './rows.ts';

const SIMILAR = 0.5;
const COMPARED_TERMS = 16;
const COMPARED_NOTES = 12;

/** Current notes that a new one repeats in other words, contradicts in a detail, or outdates. */
export function similarNotes(store: Store, note: NoteRow): RecordedNote['similar'] {
  const filter = {
    projectId: note.project_id,
    types: ['note'] as const,
    scope: note.project_id ? undefined : ('global' as const),
  };
  const [corpus] = corporaOf(store, filter);
  if (!corpus) return [];
  const exact = parseQuery(note.content.slice(0, 1000))
    .filter(({ joined }) => !joined)
    .slice(0, COMPARED_TERMS)
    .map((concept) => ({ ...concept, forms: concept.forms.slice(0, 1) }));
  const ids = candidates(store, corpus, weigh(store, [corpus], exact, filter), filter, COMPARED_NOTES);
  const others = store.all<NoteRow>(
    `${SELECT_NOTES} WHERE seq IN (SELECT seq FROM note_terms WHERE id IN (SELECT value FROM json_each(?)))
     AND seq != ? AND ${IS_CURRENT} AND ${IS_OWN}`,
    JSON.stringify(ids),
    note.seq,
  );
  const terms = termSet(note.content);
  const outdated = outdatedNotes([...others, note]);
  return others
    .map((other) => ({
      other,
      closeness: outdated.get(other.id) === note ? 1 : similarity(terms, termSet(other.content)),
    }))
    .filter(({ closeness }) => closeness >= SIMILAR)
    .sort((left, right) => right.closeness - left.closeness)
    .slice(0, 3)
    .map(({ other }) => ({ id: other.id, content: clip(oneLine(other.content), 200) }));
}
