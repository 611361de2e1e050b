// Keeps notes in step with files that someone else writes. The files are only read, and by the caller.

import { withoutOwnText } from '../../agents/turns/markup.ts';
import { redact } from '../../base/redaction/redact.ts';
import type { Mio } from '../../base/store/mio.ts';
import { derivedId } from '../../base/system/ids.ts';
import { clip } from '../../base/system/text.ts';
import { readTombstones } from '../../base/tombstones/tombstones.ts';
import { changeNotes } from '../notes/changes.ts';
import { eraseNotes } from '../notes/erase.ts';
import { storedCues, storedKind, storedPaths, storedTags } from '../notes/fields.ts';
import { noteRow } from '../notes/rows.ts';
import { adoptNote, annotateNote } from '../notes/writes.ts';
import { isEdited, printOf } from './host-notes.ts';

export const MAX_CONTENT = 20_000;

export interface FileFact {
  /** Its note's id, the same at every reading: a forgotten note stays away by it. See `factId`. */
  id: string;
  path: string;
  /** The file's time. */
  modifiedAt: number;
  content: string;
  projectId: string | null;
  kind?: string;
  tags?: string[];
  paths?: string[];
  cues?: string[] | undefined;
  startsPinned?: boolean;
  host?: string;
  sessionId?: string | undefined;
  /** Whether the user's choices let in what was written at that time. A note that is not let in stays as it was. */
  admits?(writtenAt: number): boolean;
  /** Called in the write that adds its note, to give the project a row. */
  prepare?(): void;
}

export interface Reading {
  /** Whose files these are. A host's name means that the host loads them, and so is not told their notes. */
  owner: string;
  /** All that the owner's files hold. A note whose fact is missing goes. */
  facts: FileFact[];
  /** Files and folders that could not be read, whose notes stay. */
  unread: string[];
}

interface Followed {
  note_id: string;
  path: string;
  print: string;
  written_at: number;
}

/** Case, punctuation and spacing do not make another fact. `place` is no project's id, which a merge would change. */
export function factId(owner: string, place: string, nameOrContent: string): string {
  const words = nameOrContent.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return derivedId('mem', owner, place, words.join(' '));
}

function storedFields({ content, kind = 'note', tags = [], paths = [], cues = [] }: FileFact) {
  return {
    content: clip(redact(withoutOwnText(content).trim()), MAX_CONTENT).toWellFormed(),
    kind: storedKind(kind),
    tags: storedTags(tags),
    paths: storedPaths(paths, null),
    cues: storedCues(cues),
  };
}

function release(mio: Mio, id: string): void {
  const note = noteRow(mio.store, id);
  if (note && !isEdited(note)) mio.store.write('memory', () => eraseNotes(mio, [id]));
}

function add(mio: Mio, fact: FileFact, fields: ReturnType<typeof storedFields>, writtenAt: number): void {
  mio.store.write('memory', () => {
    fact.prepare?.();
    adoptNote(mio, {
      ...fields,
      id: fact.id,
      project_id: fact.projectId,
      pinned: Number(fact.startsPinned ?? false),
      host: fact.host ?? null,
      session_id: fact.sessionId ?? null,
      extra: JSON.stringify({ file: fact.path, filePrint: printOf(fields.content) }),
      created_at: writtenAt,
      updated_at: writtenAt,
    });
  });
}

/** What the file says nothing of may have been set in Mio, and stays. */
function renew(mio: Mio, fact: FileFact, fields: ReturnType<typeof storedFields>): void {
  const stated = Object.entries(fields).filter(([name]) => name in fact);
  changeNotes(mio, [fact.id], () => Object.fromEntries(stated));
  annotateNote(mio, fact.id, { file: fact.path, filePrint: printOf(fields.content) });
}

function take(mio: Mio, owner: string, fact: FileFact, known: Followed | undefined): void {
  const { store, machine } = mio;
  const { id, path, sessionId, projectId } = fact;
  const fields = storedFields(fact);
  const print = printOf(JSON.stringify(fields));
  const isChanged = known?.print !== print;
  // A later write to its file must not let in what was written while Mio was paused.
  const writtenAt = known && !isChanged ? known.written_at : Math.min(fact.modifiedAt, machine.now());
  const isNews = isChanged || known?.path !== path;
  if (isNews)
    store.run('INSERT OR REPLACE INTO followed_facts VALUES (?, ?, ?, ?, ?)', id, owner, path, print, writtenAt);
  const isForgotten = readTombstones(machine).covers({ id, sessionId, projectId, time: writtenAt });
  const note = noteRow(store, id);
  if (isForgotten || !fields.content) release(mio, id);
  else if (fact.admits?.(writtenAt) === false) return;
  else if (!note) add(mio, fact, fields, writtenAt);
  else if (!isEdited(note) && (isNews || note.content !== fields.content)) renew(mio, fact, fields);
}

/** Adds, changes and removes the notes of one owner's files. It writes nothing when nothing differs. */
export function keepInStep(mio: Mio, { owner, facts, unread }: Reading): void {
  const { store } = mio;
  const followed = () => store.all<Followed>('SELECT * FROM followed_facts WHERE owner = ?', owner);
  if (facts.length === 0 && followed().length === 0) return;
  store.write([], () => {
    const left = new Map(followed().map((row) => [row.note_id, row]));
    for (const [id, [fact]] of Map.groupBy(facts, ({ id }) => id)) {
      if (fact) take(mio, owner, fact, left.get(id));
      left.delete(id);
    }
    for (const { note_id, path } of left.values()) {
      if (unread.some((place) => path.startsWith(place))) continue;
      release(mio, note_id);
      store.run('DELETE FROM followed_facts WHERE note_id = ?', note_id);
    }
  });
}
