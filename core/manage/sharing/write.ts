import { lstatSync, mkdirSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { checkWritable, writeFile } from '../../base/config-files/write-file.ts';
import type { Call } from '../../base/operations/handlers.ts';
import { redact } from '../../base/redaction/redact.ts';
import { extraFields } from '../../base/store/extra-fields.ts';
import type { Mio } from '../../base/store/mio.ts';
import { derivedId } from '../../base/system/ids.ts';
import { MioError } from '../../contract/errors.ts';
import type { Note } from '../../contract/memory.ts';
import { say } from '../../contract/message.ts';
import type { ParsedInput } from '../../contract/operations.ts';
import type { SharedFile } from '../../contract/sharing.ts';
import { readNoteFile } from '../../memory/note-files/read.ts';
import { requireNote } from '../../memory/notes/changes.ts';
import { losesSecret, withoutRoots } from '../../memory/notes/fields.ts';
import { toNote } from '../../memory/notes/rows.ts';
import { annotateNote } from '../../memory/notes/writes.ts';
import { linkOnTheWay, listFolder, MAX_FILES, notesFolder } from '../../memory/repository-notes/folder.ts';
import {
  noteAsFile,
  parseNoteFile,
  printOf,
  type SharedAs,
  type SharedNote,
} from '../../memory/repository-notes/format.ts';
import { projectRoots } from '../../memory/search/freshness.ts';
import { checkoutFor } from './checkout.ts';

type Input = ParsedInput<'share.write'>;

interface Plan extends SharedFile {
  root: string;
  text: string;
  sharedAs: SharedAs;
  isNew: boolean;
}

/** Without secrets, the session's id, and paths that only this machine has. */
function forTheTeam({ store, machine }: Mio, note: Note, root: string): SharedNote {
  const roots = [root, ...projectRoots(store, note.projectId)];
  function cleaned(text: string): string {
    const portable = withoutRoots(redact(text), roots).replaceAll(join(machine.home, '/'), join('~', '/'));
    const { sessionId } = note;
    return sessionId && sessionId.length >= 8 ? portable.replaceAll(sessionId, '[session]') : portable;
  }
  return {
    content: cleaned(note.content).replace(/\r\n?/g, '\n'),
    kind: cleaned(note.kind),
    tags: note.tags.map(cleaned),
    paths: note.paths.filter((path) => !isAbsolute(path)).map(cleaned),
    cues: note.cues.map(cleaned),
  };
}

/** Its first words, and an ending by which two people's notes never meet in one file. */
function fileName(id: string, { content }: SharedNote): string {
  const words = content
    .slice(0, 200)
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['note'];
  const start = [...words.slice(0, 6).join('-')].slice(0, 40).join('').replace(/-$/, '');
  return `${start}-${derivedId('file', id).slice(-6)}.md`;
}

/** A note may come from an import, so the name is not taken on trust. */
function earlierSharing(extra: string | null): SharedAs | undefined {
  const { name, print } = Object(extraFields(extra).sharedAs);
  return typeof name === 'string' && /^[\p{L}\p{M}\p{N}-]+\.md$/u.test(name) ? { name, print } : undefined;
}

/** Empty for a file that is no note. */
function printAt(path: string): string | undefined {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (!stats.isFile())
    throw new MioError('denied', say('{path} is a link or a folder, so Mio does not write to it.', { path }));
  try {
    return printOf(parseNoteFile(readNoteFile(path).text, path));
  } catch {
    return '';
  }
}

function refuseUnfit({ id, repository, file, supersededBy, archived }: Note): void {
  if (repository)
    throw new MioError('conflict', say("{id} is the repository's already. To change it, edit {file}.", { id, file }));
  if (supersededBy) throw new MioError('conflict', say('{id} was superseded by {supersededBy}.', { id, supersededBy }));
  if (archived) throw new MioError('conflict', say('{id} is archived. Restore it first.', { id }));
}

function planFor(id: string, { project, overwrite }: Input, call: Call): Plan {
  const row = requireNote(call.mio.store, id);
  const note = toNote(row);
  refuseUnfit(note);
  const root = checkoutFor(call, project ?? note.projectId ?? undefined);
  const link = linkOnTheWay(root);
  if (link) throw new MioError('denied', say('{link} is a link, so Mio does not write there.', { link }));
  const shared = parseNoteFile(noteAsFile(forTheTeam(call.mio, note, root)), id);
  const earlier = earlierSharing(row.extra);
  const sharedAs = { name: earlier?.name ?? fileName(id, shared), print: printOf(shared) };
  const path = join(notesFolder(root), sharedAs.name);
  const present = printAt(path);
  if (!overwrite && ![undefined, sharedAs.print, earlier?.print].includes(present)) {
    throw new MioError(
      'conflict',
      say('{path} was changed since {id} was shared. Edit it there, or overwrite it.', { path, id }),
    );
  }
  const written = present !== sharedAs.print;
  if (written) checkWritable(path);
  const redacted = losesSecret(note.content, note.tags, note.paths, note.cues);
  return { id, path, written, redacted, root, text: noteAsFile(shared), sharedAs, isNew: present === undefined };
}

function checkRoom(plans: Plan[]): void {
  for (const [root, added] of Map.groupBy(plans, (plan) => plan.root)) {
    const { files = [], refusal } = listFolder(root) ?? {};
    if (refusal || files.length + added.filter(({ isNew }) => isNew).length > MAX_FILES)
      throw new MioError(
        'limit_exceeded',
        say('{notesFolder} takes at most {limit} notes.', { notesFolder: notesFolder(root), limit: MAX_FILES }),
      );
  }
}

/** Writes nothing unless every note can be shared. */
export function shareNotes(input: Input, call: Call): SharedFile[] {
  const { mio } = call;
  const plans = [...new Set(input.ids)].map((id) => planFor(id, input, call));
  checkRoom(plans);
  return plans.map(({ id, path, written, redacted, text, sharedAs }) => {
    mio.store.write('memory', () => {
      annotateNote(mio, id, { sharedAs });
      mkdirSync(dirname(path), { recursive: true });
      if (written) writeFile(mio.machine, path, Buffer.from(text));
    });
    return { id, path, written, redacted };
  });
}
