import { type Dirent, readdirSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { HostTranscripts, Place } from '../../agents/adapter/transcripts.ts';
import { findHomes, handedInFolder } from '../../agents/hosts/homes.ts';
import { HOSTS } from '../../agents/hosts/registry.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Env } from '../../base/system/machine.ts';
import { statOf } from '../../base/system/stat.ts';
import { HANDED_IN, type SourceName } from '../../contract/host-names.ts';

/** A transcript or database as it lies on the disk now. */
export interface Source {
  host: SourceName;
  path: string;
  size: number;
  modifiedAt: number;
  createdAt: number;
  /** Changes whenever its contents do. */
  version: string;
}

export async function transcriptsOf(host: SourceName): Promise<HostTranscripts> {
  if (host === HANDED_IN) return (await import('../../agents/hosts/handed-in.ts')).transcripts;
  return HOSTS[host].loadTranscripts();
}

export function placesOf(mio: Mio, host: SourceName, { layout, moved }: HostTranscripts, env: Env): Place[] {
  const { store, machine } = mio;
  if (host === HANDED_IN) return [{ root: handedInFolder(machine), ...layout }];
  const homes = findHomes(mio, host, env);
  const places = homes.map(({ data }) => ({ root: data, ...layout }));
  if (!moved) return places;
  const saved = store.all<{ path: string }>('SELECT path FROM moved_transcripts WHERE host = ?', host);
  const paths = new Set(saved.map(({ path }) => path));
  for (const home of homes) {
    const path = moved.find(home, { ...machine, env });
    if (!path || paths.has(path)) continue;
    store.write('hosts', () => store.run('INSERT OR IGNORE INTO moved_transcripts VALUES (?, ?)', host, path));
    paths.add(path);
  }
  return [...places, ...Array.from(paths, moved.place)];
}

/** Where a host keeps a memory of its own. */
export function memoryPlaces(mio: Mio, host: SourceName, env: Env): Place[] {
  if (host === HANDED_IN) return [];
  const layout = HOSTS[host].memories?.layout;
  return layout ? findHomes(mio, host, env).map(({ data }) => ({ root: data, ...layout })) : [];
}

export function sourceAt(host: SourceName, kind: HostTranscripts['kind'], path: string): Source | undefined {
  const file = statOf(path);
  if (!file?.isFile()) return undefined;
  // Even a reader creates an empty write-ahead log, which is no change.
  const log = kind === 'database' ? statOf(`${path}-wal`) : undefined;
  const written = log?.size ? log : undefined;
  return {
    host,
    path,
    size: file.size,
    modifiedAt: Math.floor(Math.max(file.mtimeMs, written?.mtimeMs ?? 0)),
    createdAt: createdAt(file),
    version: `${file.size}:${file.mtimeMs}${written ? `:${written.size}:${written.mtimeMs}` : ''}`,
  };
}

/** A path as a place's patterns see it. */
export function pathWithin({ root }: Place, path: string): string {
  return path.slice(join(root, sep).length).replaceAll(sep, '/');
}

/** Every transcript in a place. A folder that cannot be listed goes to `onUnreadable`. */
export function* filesIn(
  place: Place,
  onUnreadable: (folder: string, error: unknown) => void = () => {},
  within = '',
): Generator<string> {
  const folder = join(place.root, within, sep);
  let entries: Dirent[] = [];
  try {
    entries = readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    if (statOf(folder)?.isDirectory()) onUnreadable(folder, error);
  }
  for (const entry of entries) {
    const name = within + entry.name;
    if (!entry.isDirectory() && place.files.test(name)) yield folder + entry.name;
    else if (!entry.isFile() && place.folders.test(name)) yield* filesIn(place, onUnreadable, `${name}/`);
  }
}

export function createdAt({ birthtimeMs, mtimeMs }: { birthtimeMs: number; mtimeMs: number }): number {
  return Math.floor(birthtimeMs || mtimeMs);
}
