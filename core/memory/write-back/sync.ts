import { existsSync, rmSync } from 'node:fs';
import { basename, join, sep } from 'node:path';
import { writeFileSync } from 'atomically';
import { HOSTS } from '../../agents/hosts/registry.ts';
import { withBlock, withoutBlock } from '../../base/config-files/block.ts';
import { checkWritable, NEW_FILE, readTextFile, writeTextFile } from '../../base/config-files/text-file.ts';
import { projectOf } from '../../base/projects/identity.ts';
import { realFolder } from '../../base/projects/locate.ts';
import { readSettings } from '../../base/settings/settings.ts';
import type { Mio } from '../../base/store/mio.ts';
import { DAY_MS } from '../../base/system/time.ts';
import { HOST_NAMES, type HostName } from '../../contract/host-names.ts';
import { BLOCK_NAME, blockBody, localDay, type Summarised } from './block.ts';

const LINES_IN_RULES = 6;
const LINES_IN_DIGEST = 20;

interface Written {
  path: string;
  host: HostName;
  root: string;
  day: string | null;
}

function isOn({ store }: Mio, host: string, projectId: string): boolean {
  const { writeBackHosts, writeBackProjects } = readSettings(store);
  return writeBackProjects[projectId] ?? writeBackHosts.includes(host);
}

/** Only where a host worked in the last day, so that reading old history touches no old repository. */
async function newPlaces(mio: Mio): Promise<Written[]> {
  const { store, machine } = mio;
  const recent = store.all<{ host: HostName; cwd: string; project_id: string; latest: number }>(
    `SELECT host, cwd, project_id, max(started_at) AS latest FROM turns
     WHERE started_at > ? AND cwd IS NOT NULL AND project_id IS NOT NULL AND agent_id IS NULL GROUP BY host, cwd`,
    machine.now() - DAY_MS,
  );
  const places: Written[] = [];
  for (const { host, cwd, project_id, latest } of recent) {
    if (!HOST_NAMES.includes(host) || !isOn(mio, host, project_id)) continue;
    const { root } = projectOf(mio, cwd);
    // A rules file in the home folder would be read in every project below it.
    if (!root || !existsSync(root) || `${realFolder(machine.home)}${sep}`.startsWith(join(root, sep))) continue;
    const target = HOSTS[host].writeBack;
    const day = localDay(latest);
    const file = target.file({ root, day });
    // AGENTS.md is often a link to CLAUDE.md, and then both hosts share one block.
    if (file) places.push({ path: realFolder(join(root, file)), host, root, day: target.dailyHeading ? day : null });
  }
  return places;
}

function turnsToShow({ store }: Mio, projectId: string, day: string | null): Summarised[] {
  return store.all<Summarised>(
    `SELECT host, title, answer, outcome, verification, started_at FROM turns
     WHERE project_id = ? AND started_at >= ? AND started_at < ? AND origin = 'user' AND NOT undone
       AND (outcome != 'unfinished' OR ended_at IS NOT NULL)
     ORDER BY started_at DESC LIMIT ?`,
    projectId,
    day ? Date.parse(`${day}T00:00`) : 0,
    day ? Date.parse(`${day}T24:00`) : Number.MAX_SAFE_INTEGER,
    day ? LINES_IN_DIGEST : LINES_IN_RULES,
  );
}

function bodyFor({ path, root }: Written, ownText: string, turns: Summarised[], heading: string | undefined): string {
  const hidesClaudeFile = basename(path) === 'AGENTS.md' && ownText === '' && existsSync(join(root, 'CLAUDE.md'));
  const opening = [heading, hidesClaudeFile && "This project's own rules are in CLAUDE.md. Read it first."];
  return blockBody(
    turns,
    opening.filter((line) => typeof line === 'string'),
  );
}

/** Returns whether the file holds a block afterwards. */
async function syncFile(mio: Mio, written: Written, hosts: HostName[]): Promise<boolean> {
  const { path, root, day } = written;
  // A cloned repository could link its rules file to any file of the user's.
  if (!existsSync(root) || !realFolder(path).startsWith(join(root, sep))) return false;
  const { dailyHeading } = HOSTS[written.host].writeBack;
  const { id } = projectOf(mio, root);
  const turns = hosts.some((host) => isOn(mio, host, id)) ? turnsToShow(mio, id, day) : [];
  const file = readTextFile(path);
  const { text, encoding } = file ?? NEW_FILE;
  const block = { file: path, name: BLOCK_NAME };
  let after = withoutBlock(text, block);
  if (turns.length > 0) {
    // Hosts read the file as UTF-8, whatever else the rest of it is.
    const body = Buffer.from(bodyFor(written, after, turns, dailyHeading)).toString(encoding);
    // The blank line tells an empty file of the user's from one that Mio created, and will delete.
    after = (file && text === '' ? '\n' : '') + withBlock(text, block, body);
  }
  if (after === text) return turns.length > 0;
  checkWritable(path);
  if (after === '' && text.startsWith('<!--')) rmSync(path);
  else if (file) writeTextFile(path, { ...file, text: after });
  else writeFileSync(path, after);
  return turns.length > 0;
}

/** Brings every block in line with the store and the settings: written, refreshed or taken out. */
export async function syncWriteBack(mio: Mio): Promise<void> {
  const { store, log } = mio;
  const { writeBackHosts, writeBackProjects, paused } = readSettings(store);
  const known = store.all<Written>('SELECT * FROM written_back');
  const anyOn = writeBackHosts.length > 0 || Object.values(writeBackProjects).includes(true);
  const places = [...known, ...(anyOn && !paused ? await newPlaces(mio) : [])];
  for (const [path, sharing] of Map.groupBy(places, (place) => place.path)) {
    try {
      const [first] = sharing;
      const holdsBlock =
        first &&
        (await syncFile(
          mio,
          first,
          sharing.map(({ host }) => host),
        ));
      const isNew = (place: Written) => !known.some(({ host, path }) => host === place.host && path === place.path);
      if (holdsBlock ? !sharing.some(isNew) : sharing.every(isNew)) continue;
      store.write([], () => {
        store.run('DELETE FROM written_back WHERE path = ?', path);
        for (const place of holdsBlock ? sharing : []) {
          store.run('INSERT OR IGNORE INTO written_back VALUES (@path, @host, @root, @day)', place);
        }
      });
    } catch (error) {
      log.error(`Writing back to ${path} failed`, error);
    }
  }
}
