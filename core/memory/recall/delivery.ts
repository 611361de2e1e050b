import { coveringProjects } from '../../base/kept-out/exclusions.ts';
import { type ProjectPlace, projectOf, projectsAround } from '../../base/projects/identity.ts';
import { readSettings } from '../../base/settings/settings.ts';
import type { Mio } from '../../base/store/mio.ts';
import { alreadyTold, logInjection, type Recipient, SESSION_LIMIT_BYTES } from '../recall-log/log.ts';
import type { Item } from './items.ts';
import { lineBytes, wrap } from './wrap.ts';

/** The agent session that a hook speaks to. */
export interface Audience {
  host: string;
  sessionId: string;
  cwd: string;
}

export interface Listener extends Recipient {
  sessionId: string;
  projectId: string;
  place: ProjectPlace;
  /** The repositories of which its own is a submodule. */
  around: ProjectPlace[];
}

const BUDGETS = { 'session-start': 2000, prompt: 1500, failure: 1500, file: 1500 };

/** Undefined when the settings keep Mio silent for this audience. */
export function listenerOf(mio: Mio, { host, sessionId, cwd }: Audience): Listener | undefined {
  const { paused, silentHosts, silentProjects } = readSettings(mio.store);
  if (paused || silentHosts.includes(host)) return undefined;
  const place = projectOf(mio, cwd);
  if (coveringProjects(mio, silentProjects, { projectId: place.id, folder: cwd }).length > 0) return undefined;
  return { host, sessionId, projectId: place.id, place, around: projectsAround(mio, place) };
}

/** Wraps and logs as many whole items as fit, in the order given. `lines` go first, and are known to fit. */
export function deliver(
  mio: Mio,
  to: Listener,
  trigger: keyof typeof BUDGETS,
  items: Item[],
  lines: string[] = [],
): string | null {
  const known = alreadyTold(mio.store, to).ids;
  if (items.every(({ id }) => known.has(id)) && lines.length === 0) return null;
  // Decided again under the write lock, since a host runs the hooks of parallel tool calls at the same time.
  return mio.store.write('injections', () => {
    const told = alreadyTold(mio.store, to);
    let room = Math.min(BUDGETS[trigger], SESSION_LIMIT_BYTES - told.bytes) - Buffer.byteLength(wrap(lines));
    const chosen = items.filter(({ id, line }) => {
      if (told.ids.has(id) || lineBytes(line) > room) return false;
      told.ids.add(id);
      room -= lineBytes(line);
      return true;
    });
    if (chosen.length === 0 && lines.length === 0) return null;
    const text = wrap([...lines, ...chosen.map(({ line }) => line)]);
    logInjection(mio, to, trigger, Buffer.byteLength(text), chosen);
    return text;
  });
}
