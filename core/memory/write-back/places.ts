import { existsSync, globSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { HOSTS } from '../../agents/hosts/registry.ts';
import { fileKey } from '../../base/config-files/links.ts';
import { projectOf } from '../../base/projects/identity.ts';
import { realFolder } from '../../base/projects/locate.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import { DAY_MS, localDay } from '../../base/system/time.ts';
import { HOST_NAMES, type HostName } from '../../contract/host-names.ts';
import type { Settings } from '../../contract/settings.ts';

/** A file that holds, or is to hold, a block for one host. */
export interface Place {
  path: string;
  host: HostName;
  root: string;
  /** The one day that a digest covers. */
  day: string | null;
  /** What still identifies `root` after a rename. */
  rootKey: string | null;
}

/** A block is context that the host did not ask for, so whatever switches that off takes the block out too. */
export function isWanted(settings: Settings, host: string, projectId: string): boolean {
  const { paused, silentHosts, silentProjects, writeBackHosts, writeBackProjects } = settings;
  if (paused || silentHosts.includes(host) || silentProjects.includes(projectId)) return false;
  return writeBackProjects[projectId] ?? writeBackHosts.includes(host);
}

/** Only where a host worked in the last day, so that reading old history touches no old repository. */
export function newPlaces(mio: Mio, settings: Settings): Place[] {
  const { store, machine } = mio;
  if (settings.writeBackHosts.length === 0 && !Object.values(settings.writeBackProjects).includes(true)) return [];
  const recent = store.all<{ host: HostName; cwd: string; project_id: string; latest: number }>(
    `SELECT host, cwd, project_id, max(started_at) AS latest FROM turns
     WHERE started_at > ? AND cwd IS NOT NULL AND project_id IS NOT NULL AND agent_id IS NULL GROUP BY host, cwd`,
    machine.now() - DAY_MS,
  );
  return recent.flatMap(({ host, cwd, project_id, latest }) => {
    if (!HOST_NAMES.includes(host) || !isWanted(settings, host, project_id)) return [];
    const { root } = projectOf(mio, cwd);
    // A rules file in the home folder would be read in every project below it.
    if (!root || !existsSync(root) || `${realFolder(machine.home)}${sep}`.startsWith(join(root, sep))) return [];
    const target = HOSTS[host].writeBack;
    const day = localDay(latest);
    const file = target.file({ root, day });
    if (!file) return [];
    return {
      path: realFolder(join(root, file)),
      host,
      root,
      day: target.dailyHeading ? day : null,
      rootKey: fileKey(root),
    };
  });
}

function savedPlaces(store: Store): Place[] {
  return store.all('SELECT path, host, root, day, root_key AS rootKey FROM written_back');
}

export function savePlace(store: Store, place: Place): void {
  store.run('INSERT OR REPLACE INTO written_back VALUES (@path, @host, @root, @day, @rootKey)', place);
}

export function dropPlace(store: Store, { path, host }: Place): void {
  store.run('DELETE FROM written_back WHERE path = ? AND host = ?', path, host);
}

/** A renamed folder takes its block along. It is looked for beside its old name, and among the projects' folders. */
function followRenames(store: Store, lost: Place[]): void {
  const parents = new Set(lost.map(({ root }) => dirname(root)));
  const candidates = [
    ...store.all<{ root: string }>('SELECT root FROM project_roots').map(({ root }) => root),
    ...[...parents].flatMap((parent) => globSync('*/', { cwd: parent }).map((name) => join(parent, name))),
  ];
  const byKey = new Map(candidates.filter(existsSync).map((folder) => [fileKey(folder), folder]));
  for (const place of lost) {
    const found = byKey.get(place.rootKey ?? '');
    const root = found && realFolder(found);
    if (!root) continue;
    store.write([], () => {
      dropPlace(store, place);
      savePlace(store, { ...place, root, path: join(root, relative(place.root, place.path)) });
    });
  }
}

/** The places that hold a block. One whose folder is away, as on an unplugged drive, is kept for when it is back. */
export function knownPlaces(store: Store): Place[] {
  const isAway = ({ root }: Place) => !existsSync(root);
  const lost = savedPlaces(store).filter((place) => place.rootKey && isAway(place));
  if (lost.length > 0) followRenames(store, lost);
  return savedPlaces(store).filter((place) => !isAway(place));
}
