import { join, sep } from 'node:path';
import { fileKey } from '../../base/config-files/links.ts';
import { projectOf } from '../../base/projects/identity.ts';
import { realFolder } from '../../base/projects/locate.ts';
import { readSettings } from '../../base/settings/settings.ts';
import type { Mio } from '../../base/store/mio.ts';
import { reasonOf } from '../../contract/errors.ts';
import { type Message, say } from '../../contract/message.ts';
import type { Summarised } from './block.ts';
import { dropPlace, isWanted, knownPlaces, newPlaces, type Place, savePlace } from './places.ts';
import { blockEdit } from './rules-file.ts';

const LINES_IN_RULES = 6;
const LINES_IN_DIGEST = 20;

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

/** `sharing` are the places that are one file, as when AGENTS.md is a link to CLAUDE.md. */
function syncFile(mio: Mio, sharing: Place[], known: Place[]): void {
  const { store, machine } = mio;
  const [first] = sharing;
  // A cloned repository could link its rules file to any file of the user's.
  if (!first || !realFolder(first.path).startsWith(join(first.root, sep))) return;
  const { id } = projectOf(mio, first.root);
  function turns(): Summarised[] {
    const settings = readSettings(store);
    return sharing.some(({ host }) => isWanted(settings, host, id)) ? turnsToShow(mio, id, first?.day ?? null) : [];
  }
  const isKnown = ({ host, path }: Place) => known.some((one) => one.host === host && one.path === path && one.rootKey);
  const shown = turns();
  const needsEdit = blockEdit(machine, first, shown) !== undefined;
  const unsaved = shown.length > 0 ? sharing.filter((place) => !isKnown(place)) : [];
  // Saved first, so that a kill leaves no block that Mio does not know of.
  for (const place of unsaved) store.write([], () => savePlace(store, { ...place, rootKey: fileKey(place.root) }));
  if (!needsEdit && (shown.length > 0 || !sharing.some((place) => known.includes(place)))) return;
  store.write([], () => {
    // Read again under the lock, or this could write back what another process has just forgotten.
    const current = turns();
    blockEdit(machine, first, current)?.();
    if (current.length === 0) for (const place of sharing) dropPlace(store, place);
  });
}

/**
 * Brings every block in line with the store and the settings: written, refreshed or taken out. Returns a sentence on
 * each block that it could not reach. Those are tried again at the next call.
 */
export async function syncWriteBack(mio: Mio): Promise<Message[]> {
  const known = knownPlaces(mio.store);
  const places = [...known, ...newPlaces(mio, readSettings(mio.store))];
  return [...Map.groupBy(places, ({ path }) => fileKey(path)).values()].flatMap((sharing) => {
    try {
      syncFile(mio, sharing, known);
      return [];
    } catch (error) {
      mio.log.error(`Writing back to ${sharing[0]?.path} failed`, error);
      const holdsBlock = sharing.some((place) => known.includes(place));
      return holdsBlock
        ? say('A written-back block is out of date and still there. {reason}', { reason: reasonOf(error) })
        : [];
    }
  });
}
