import { z } from 'zod';
import { validate } from '../operations/validate.ts';
import { adoptProjects, identitiesOf, identitySchema } from '../projects/portable.ts';
import { readSettings, updateSettings } from '../settings/settings.ts';
import type { Mio } from '../store/mio.ts';
import type { Store } from '../store/store.ts';
import { addExcludedTime, excludedTimes, mergedId, type Pause, pausesOf, projectsNamedByRules } from './exclusions.ts';

const names = () => z.array(z.string().min(1).max(4096));

export const keptOutSchema = () =>
  z.object({
    excludedHosts: names(),
    silentHosts: names(),
    excludedProjects: names(),
    silentProjects: names(),
    unsyncedProjects: names().default([]),
    pauses: z.array(z.object({ began: z.int(), ended: z.int().nullable() })),
    times: z.array(z.object({ kind: z.enum(['host', 'project']), subject: z.string(), until: z.int() })),
    projects: z.array(identitySchema()),
  });

export type KeptOut = z.output<ReturnType<typeof keptOutSchema>>;

const LISTS = [
  ['excludedHosts', 'host'],
  ['excludedProjects', 'project'],
  ['silentHosts', undefined],
  ['silentProjects', undefined],
  ['unsyncedProjects', undefined],
] as const;

export function describeKeptOut(store: Store): KeptOut {
  const { excludedHosts, silentHosts, excludedProjects, silentProjects, unsyncedProjects } = readSettings(store);
  return {
    excludedHosts,
    silentHosts,
    excludedProjects,
    silentProjects,
    unsyncedProjects,
    pauses: pausesOf(store),
    times: excludedTimes(store),
    projects: identitiesOf(store, projectsNamedByRules(store)),
  };
}

/** All that the user keeps out, in a form that means the same in any store. */
export function keptOut({ store, machine }: Mio): KeptOut & { at: number } {
  return { ...describeKeptOut(store), at: machine.now() };
}

/** Call inside a write. */
export function addPause(store: Store, pause: Pause): void {
  store.run(
    `INSERT INTO pauses SELECT @began, @ended
     WHERE NOT EXISTS (SELECT 1 FROM pauses WHERE began_at = @began AND (ended_at IS NULL OR ended_at >= @ended))`,
    pause,
  );
}

/** Adds what `keptOut` gave, here or elsewhere, to what is kept out here. It lets nothing in. */
export function takeKeptOut(mio: Mio, given: unknown): void {
  const { store } = mio;
  const theirs = validate(keptOutSchema().extend({ at: z.int() }), given);
  store.write(['settings', 'projects'], () => {
    const halves = adoptProjects(mio, theirs.projects);
    const local = (name: string) => (halves.get(name) ?? [name]).map((id) => mergedId(store, id));
    const letInSince = excludedTimes(store).filter(({ until }) => until > theirs.at);
    const ours = readSettings(store);
    for (const [list, kind] of LISTS) {
      const isLetIn = (name: string) =>
        letInSince.some((time) => time.kind === kind && mergedId(store, time.subject) === name);
      const added = theirs[list].flatMap(local).filter((name) => !isLetIn(name) && !ours[list].includes(name));
      if (added.length > 0) updateSettings(store, { [list]: [...ours[list], ...new Set(added)] });
    }
    for (const { began, ended } of theirs.pauses) addPause(store, { began, ended: ended ?? theirs.at });
    for (const time of theirs.times)
      for (const subject of local(time.subject)) addExcludedTime(store, { ...time, subject });
  });
}
