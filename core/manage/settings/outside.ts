import { coveringProjects } from '../../base/kept-out/exclusions.ts';
import { listProjects } from '../../base/projects/catalog.ts';
import { readSettings } from '../../base/settings/settings.ts';
import type { Mio } from '../../base/store/mio.ts';
import { DAY_MS } from '../../base/system/time.ts';
import type { TurnScope } from '../../base/tombstones/tombstones.ts';
import { hostLabel } from '../../contract/host-names.ts';
import type { Narrowing, Outside } from '../../contract/settings.ts';
import { markAllFiltered } from '../../memory/observer/rules.ts';
import { countTurns, deleteTurns } from '../data/delete-turns.ts';
import { hostNotesIn } from '../data/erase.ts';

/** For each setting that is to count, the hosts or projects that are: all of them if undefined. */
export type Selection = Map<Narrowing, readonly string[] | undefined>;

interface Part {
  setting: Narrowing;
  name: string | null;
  scope: TurnScope;
}

function partsOf(mio: Mio, selection: Selection): Part[] {
  const settings = readSettings(mio.store);
  const listed = (setting: 'excludedHosts' | 'excludedProjects') =>
    settings[setting].filter((name) => selection.has(setting) && (selection.get(setting)?.includes(name) ?? true));
  const parts = listed('excludedHosts').map(
    (host): Part => ({ setting: 'excludedHosts', name: hostLabel(host), scope: { host } }),
  );
  for (const { id, name } of listProjects(mio.store)) {
    if (coveringProjects(mio, listed('excludedProjects'), { projectId: id }).length > 0)
      parts.push({ setting: 'excludedProjects', name, scope: { projectId: id } });
  }
  if (selection.has('historyDays') && settings.historyDays !== null) {
    const before = Math.round(mio.machine.now() - settings.historyDays * DAY_MS);
    parts.push({ setting: 'historyDays', name: null, scope: { before } });
  }
  return parts;
}

function count(mio: Mio, parts: Part[]): Outside {
  const { store } = mio;
  const scopes = parts.map(({ scope }) => scope);
  // A turn can lie outside for several reasons.
  const totals = store.get<Pick<Outside, 'turns' | 'sessions'>>(
    `SELECT count(*) AS turns, count(DISTINCT session_id) AS sessions FROM turns
     WHERE host IN (SELECT value ->> 'host' FROM json_each(@scopes))
       OR project_id IN (SELECT value ->> 'projectId' FROM json_each(@scopes))
       OR started_at < (SELECT max(value ->> 'before') FROM json_each(@scopes))`,
    { scopes: JSON.stringify(scopes) },
  );
  const notesByPart = scopes.map((scope) => hostNotesIn(mio, scope));
  const counted = parts
    .map(({ scope, ...part }, at) => ({
      ...part,
      turns: countTurns(store, scope),
      notes: notesByPart[at]?.length ?? 0,
    }))
    .filter(({ turns, notes }) => turns + notes > 0);
  return { turns: 0, sessions: 0, ...totals, notes: new Set(notesByPart.flat()).size, parts: counted };
}

/** The stored turns that the settings would not let in today. */
export function turnsOutside(mio: Mio, selection: Selection): Outside {
  return count(mio, partsOf(mio, selection));
}

export async function pruneOutside(mio: Mio, selection: Selection): Promise<Outside> {
  const parts = partsOf(mio, selection);
  const outside = count(mio, parts);
  if (parts.length === 0) return outside;
  markAllFiltered(mio);
  await deleteTurns(mio, ...parts.map(({ scope }) => scope));
  return outside;
}
