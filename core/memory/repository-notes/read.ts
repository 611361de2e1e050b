// Reads the shared notes of every checkout of a project. A bundle of its own, which only a change makes anyone load.
import { join } from 'node:path';
import { redactMessage } from '../../base/redaction/message.ts';
import { extraFields } from '../../base/store/extra-fields.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import { derivedId } from '../../base/system/ids.ts';
import { reasonOf } from '../../contract/errors.ts';
import type { Note } from '../../contract/memory.ts';
import type { Message } from '../../contract/message.ts';
import { say } from '../../contract/message.ts';
import { type FileFact, keepInStep } from '../note-files/follow.ts';
import { readNoteFile } from '../note-files/read.ts';
import { eraseNotes } from '../notes/erase.ts';
import { IS_CURRENT, IS_OWN, IS_REPOSITORYS, type NoteRow, noteRow, REPOSITORY_PREFIX, toNote } from '../notes/rows.ts';
import { fingerprint } from '../terms/similarity.ts';
import { type Listing, listFolder, notesFolder, stateOf } from './folder.ts';
import { parseNoteFile, printOf, type SharedAs, type SharedNote } from './format.ts';

const MAX_BYTES = 128 * 1024;

interface NoteFile {
  name: string;
  path: string;
  modifiedAt: number;
  note: SharedNote;
}

interface Folder {
  root: string;
  listing: Listing;
  files: NoteFile[];
  /** The names of the plain files that do not parse, whose notes stay as they were. */
  unread: string[];
  problems: Message[];
}

interface Holding {
  root: string;
  name: string;
  note_id: string;
  replaces: string | null;
}

function obstacleTo({ stats }: Listing['files'][number]): Message | undefined {
  if (stats.isSymbolicLink()) return say('is a link, which Mio does not follow.');
  if (stats.isDirectory()) return say('is a folder. Only the files beside it are read.');
  return stats.size > MAX_BYTES ? say('is over 128 KB, too much for a note.') : undefined;
}

function readFolder(root: string): Folder | [] {
  const listing = listFolder(root);
  if (!listing) return [];
  const folder: Folder = { root, listing, files: [], unread: [], problems: listing.refusal ? [listing.refusal] : [] };
  for (const file of listing.files) {
    const path = join(notesFolder(root), file.name);
    const obstacle = obstacleTo(file);
    if (obstacle) {
      folder.problems.push(say('{path} {problem}', { path, problem: obstacle }));
      continue;
    }
    try {
      const { text, modifiedAt } = readNoteFile(path);
      folder.files.push({ name: file.name, path, modifiedAt, note: parseNoteFile(text, path) });
    } catch (error) {
      folder.unread.push(file.name);
      folder.problems.push(redactMessage(reasonOf(error)));
    }
  }
  return folder;
}

const SEEN_IN_PROJECT = `(project_id = @projectId OR project_id IS NULL) AND ${IS_OWN}`;

/** The user's own notes that were shared, by the name of their file. */
function sharedByUser(store: Store, projectId: string): Map<string, SharedAs & Pick<NoteRow, 'id' | 'pinned'>> {
  const rows = store.all<Pick<NoteRow, 'id' | 'pinned' | 'extra'>>(
    `SELECT id, pinned, extra FROM notes WHERE ${SEEN_IN_PROJECT} AND instr(extra, '"sharedAs"')`,
    { projectId },
  );
  const shared = rows.map(({ extra, ...note }) => ({ ...(extraFields(extra).sharedAs as SharedAs), ...note }));
  return new Map(shared.map((each) => [each.name, each]));
}

function ownTwin(store: Store, projectId: string, { content }: SharedNote): string | undefined {
  return store.get<{ id: string }>(
    `SELECT id FROM notes INDEXED BY notes_by_fingerprint WHERE fingerprint = @print AND ${SEEN_IN_PROJECT} AND ${IS_CURRENT}`,
    { projectId, print: fingerprint(content) },
  )?.id;
}

/** One note for each version of a file, but none where the user has it already. Those of `kept` stay as they are. */
function assignNotes(store: Store, projectId: string, folders: Folder[], kept: Note[]) {
  const shared = sharedByUser(store, projectId);
  const versions = new Map<string, FileFact>();
  const names = new Set<string>();

  function noteOf({ name, note, ...file }: NoteFile): Pick<Holding, 'note_id' | 'replaces'> {
    const print = printOf(note);
    const source = shared.get(name);
    const own = source ? source.print === print && source.id : ownTwin(store, projectId, note);
    if (own) return { note_id: own, replaces: null };
    const version = `${name}/${print}`;
    // The first checkout's note keeps its id through edits, and with it the user's pin or archiving.
    const firstId = derivedId(REPOSITORY_PREFIX, projectId, name);
    const isTaken = names.has(name) || kept.some(({ id, content }) => id === firstId && content !== note.content);
    const id = isTaken ? derivedId(REPOSITORY_PREFIX, projectId, version) : firstId;
    const fact = versions.get(version) ?? { ...note, ...file, id, projectId, startsPinned: source?.pinned === 1 };
    versions.set(version, fact);
    names.add(name);
    return { note_id: fact.id, replaces: source?.id ?? null };
  }

  const holdings = folders.flatMap(({ root, files }) =>
    files.map((file) => ({ root, name: file.name, ...noteOf(file) })),
  );
  return { facts: [...versions.values()], holdings };
}

function earlierHoldings(store: Store, projectId: string, { root, unread }: Folder): Holding[] {
  const sql = 'SELECT root, name, note_id, replaces FROM shared_files WHERE root = ? AND project_id = ?';
  return store.all<Holding>(sql, root, projectId).filter(({ name }) => unread.includes(name));
}

/** A restore or a merge of projects can leave notes that no file gives. */
function dropStrays(mio: Mio, projectId: string, holdings: Holding[]): void {
  const held = new Set(holdings.map(({ note_id }) => note_id));
  const strays = mio.store
    .all<{ id: string }>(`SELECT id FROM notes WHERE ${IS_REPOSITORYS} AND +project_id = ?`, projectId)
    .flatMap(({ id }) => (held.has(id) ? [] : id));
  eraseNotes(mio, strays);
}

/** `roots` are all of the project's checkouts, the main one first. The project must have a row. */
export function readRepository(mio: Mio, projectId: string, roots: string[]): void {
  const { store } = mio;
  const folders = roots.flatMap(readFolder);
  store.write('memory', () => {
    const earlier = folders.flatMap((folder) => earlierHoldings(store, projectId, folder));
    const kept = earlier.flatMap(({ note_id }) => noteRow(store, note_id) ?? []).map(toNote);
    const { facts, holdings } = assignNotes(store, projectId, folders, kept);
    holdings.push(...earlier);
    keepInStep(mio, { owner: projectId, facts, unread: kept.flatMap(({ file }) => file ?? []) });
    dropStrays(mio, projectId, holdings);
    for (const table of ['shared_files', 'shared_folders'])
      store.run(`DELETE FROM ${table} WHERE project_id = ?`, projectId);
    for (const holding of holdings) store.insertNew('shared_files', { ...holding, project_id: projectId });
    for (const { root, listing, problems } of folders) {
      const state = stateOf(store, { root, projectId }, listing);
      store.run('INSERT INTO shared_folders VALUES (?, ?, ?, ?)', root, projectId, state, JSON.stringify(problems));
    }
  });
}
