// A checkout's folder of shared notes. Hooks load this file, so it only lists.
import { lstatSync, readdirSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import type { Store } from '../../base/store/store.ts';
import { derivedId } from '../../base/system/ids.ts';
import type { Message } from '../../contract/message.ts';
import { say, word } from '../../contract/message.ts';
import { IS_CURRENT, IS_OWN } from '../notes/rows.ts';

export const MAX_FILES = 1000;

export interface Checkout {
  root: string;
  projectId: string;
}

export interface Listing {
  files: { name: string; stats: Stats }[];
  /** Why the folder as a whole is not read. */
  refusal?: Message;
}

export const notesFolder = (root: string): string => join(root, '.mio', 'notes');

const statsOf = (path: string) => lstatSync(path, { throwIfNoEntry: false });

/** A cloned repository could link to any folder of the user's. */
export function linkOnTheWay(root: string): string | undefined {
  const outer = statsOf(join(root, '.mio'));
  if (outer?.isSymbolicLink()) return join(root, '.mio');
  return outer?.isDirectory() && statsOf(notesFolder(root))?.isSymbolicLink() ? notesFolder(root) : undefined;
}

/** Undefined where there is no such folder. Leaves out what editors put there, and the folder's own README. */
export function listFolder(root: string): Listing | undefined {
  const folder = notesFolder(root);
  const link = linkOnTheWay(root);
  if (link) return { files: [], refusal: say('{link} is a link, which Mio does not follow.', { link }) };
  if (!statsOf(join(root, '.mio'))?.isDirectory() || !statsOf(folder)?.isDirectory()) return undefined;
  const names = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() || /\.md$/i.test(entry.name))
    .map(({ name }) => name)
    .filter((name) => !/^\.|^readme\.md$/i.test(name));
  if (names.length > MAX_FILES)
    return {
      files: [],
      refusal: say('{folder} has over {limit} notes, so none is read.', { folder, limit: MAX_FILES }),
    };
  const files = names.sort().flatMap((name) => {
    const stats = statsOf(join(folder, name));
    return stats ? { name, stats } : [];
  });
  return { files };
}

/** Changes when the folder has to be read again: with a file, with its note, or with a twin among the user's own. */
export function stateOf(store: Store, checkout: Checkout, { files, refusal }: Listing): string {
  const notes = store.all(
    `SELECT held.fingerprint, held.updated_at, held.project_id,
       (SELECT updated_at FROM notes WHERE id = replaces) AS replaced,
       (SELECT count(*) FROM notes WHERE fingerprint = held.fingerprint AND ${IS_OWN} AND ${IS_CURRENT}) AS twins
     FROM shared_files AS file LEFT JOIN notes AS held ON held.id = note_id
     WHERE root = @root AND file.project_id = @projectId ORDER BY name`,
    checkout,
  );
  const stamps = files.map(({ name, stats }) => [name, stats.size, stats.mtimeMs, stats.ctimeMs]);
  return derivedId('state', refusal ? word(refusal) : '', JSON.stringify([stamps, notes]));
}
