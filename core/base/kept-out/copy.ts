import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { type Settings, settingsSchema } from '../../contract/settings.ts';
import { adoptProjects } from '../projects/portable.ts';
import { refreshProjects } from '../projects/refresh.ts';
import { readSettings, updateSettings } from '../settings/settings.ts';
import type { Mio } from '../store/mio.ts';
import type { Store } from '../store/store.ts';
import { renameDurably } from '../system/durable.ts';
import { readTextIfPresent } from '../system/home.ts';
import { newId } from '../system/ids.ts';
import { addExcludedTime, mergedId, projectsNamedByRules } from './exclusions.ts';
import { addPause, describeKeptOut, keptOutSchema } from './snapshot.ts';

const SWITCHES = {
  paused: true,
  observing: true,
  chosenHosts: true,
  historyDays: true,
  turnRetentionDays: true,
} as const;

const copySchema = () => keptOutSchema().extend({ stamp: z.string(), switches: settingsSchema().pick(SWITCHES) });

type Copy = z.output<ReturnType<typeof copySchema>>;

/** Outside `mio.db`, so that losing the database or going back to a backup lets nothing in. */
const copyPath = ({ machine }: Mio) => join(machine.mioHome, 'kept-out.json');

const stampOf = (store: Store) => store.get<{ stamp: string }>('SELECT stamp FROM kept_out_copy')?.stamp;

function copyText(store: Store): string {
  const settings = readSettings(store);
  const switches = Object.fromEntries(Object.keys(SWITCHES).map((name) => [name, settings[name as keyof Settings]]));
  return `${JSON.stringify({ stamp: stampOf(store), switches, ...describeKeptOut(store) })}\n`;
}

function parseCopy(mio: Mio, text: string): Copy | undefined {
  try {
    return copySchema().parse(JSON.parse(text), { jitless: true });
  } catch (error) {
    mio.log.error(`${copyPath(mio)} is damaged, and is written anew from the database`, error);
    return undefined;
  }
}

function recover(mio: Mio, copy: Copy): void {
  const { store } = mio;
  store.write(['settings', 'projects'], () => {
    const halves = adoptProjects(mio, copy.projects);
    const local = (...names: string[]) => [
      ...new Set(names.flatMap((name) => halves.get(name) ?? name).map((id) => mergedId(store, id))),
    ];
    // The copy knows when a pause ended that this database holds to be going on.
    store.run('DELETE FROM pauses WHERE ended_at IS NULL');
    for (const pause of copy.pauses) addPause(store, pause);
    store.run('DELETE FROM exclusions');
    for (const time of copy.times)
      for (const subject of local(time.subject)) addExcludedTime(store, { ...time, subject });
    updateSettings(store, {
      ...copy.switches,
      excludedHosts: copy.excludedHosts,
      silentHosts: copy.silentHosts,
      excludedProjects: local(...copy.excludedProjects),
      silentProjects: local(...copy.silentProjects),
      unsyncedProjects: local(...copy.unsyncedProjects),
    });
  });
}

/** Brings the copy up to date or, when it was written from another database than this, this database. */
export function syncKeptOut(mio: Mio): void {
  const { store } = mio;
  const path = copyPath(mio);
  refreshProjects(mio, projectsNamedByRules(store));
  if (readTextIfPresent(path) === copyText(store)) return;
  store.write([], () => {
    const text = readTextIfPresent(path);
    if (text === copyText(store)) return;
    const copy = text === undefined ? undefined : parseCopy(mio, text);
    if (copy && copy.stamp !== stampOf(store)) recover(mio, copy);
    store.run('DELETE FROM kept_out_copy');
    store.run('INSERT INTO kept_out_copy VALUES (?)', newId('copy'));
    writeFileSync(`${path}.partial`, copyText(store), { mode: 0o600 });
    renameDurably(`${path}.partial`, path);
  });
}
