import { coveringProjects } from '../../base/kept-out/exclusions.ts';
import { type ProjectPlace, projectOf, projectsAround } from '../../base/projects/identity.ts';
import { readSettings } from '../../base/settings/settings.ts';
import type { Mio } from '../../base/store/mio.ts';
import { alreadyTold, logInjection, type Recipient, SESSION_LIMIT_BYTES } from '../recall-log/log.ts';
import { withheldNotes } from '../repository-notes/unseen.ts';
import type { Item } from './items.ts';
import { type Entry, fitSections, lineOf, type Section } from './sections.ts';
import { wrap } from './wrap.ts';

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
  /** The ids of the notes that it is not told unasked: those of an untrusted repository, or of another checkout. */
  withheld: string[];
}

const BUDGETS = { 'session-start': 2000, prompt: 1500, failure: 1500, file: 1500, command: 1000 };

/** Undefined when the settings keep Mio silent for this audience. */
export function listenerOf(mio: Mio, { host, sessionId, cwd }: Audience): Listener | undefined {
  const { paused, silentHosts, silentProjects } = readSettings(mio.store);
  if (paused || silentHosts.includes(host)) return undefined;
  const place = projectOf(mio, cwd);
  if (coveringProjects(mio, silentProjects, { projectId: place.id, folder: cwd }).length > 0) return undefined;
  const around = projectsAround(mio, place);
  return { host, sessionId, projectId: place.id, place, around, withheld: withheldNotes(mio, [place, ...around]) };
}

type Trigger = keyof typeof BUDGETS;

/** Wraps and logs as many whole entries as fit. */
export function deliverSections(mio: Mio, to: Listener, trigger: Trigger, sections: Section[]): string | null {
  function fitting(): Entry[] {
    const told = alreadyTold(mio.store, to);
    const owed = sections.flatMap(({ entries, isOwed }) => (isOwed ? entries.map(lineOf) : []));
    const allowed = Math.max(SESSION_LIMIT_BYTES - told.bytes, Buffer.byteLength(wrap(owed)));
    const leftOut = new Set([...told.ids, ...to.withheld]);
    return fitSections(sections, Math.min(BUDGETS[trigger], allowed) - Buffer.byteLength(wrap([])), leftOut);
  }
  if (fitting().length === 0) return null;
  // Decided again under the write lock, since a host runs the hooks of parallel tool calls at the same time.
  return mio.store.write('injections', () => {
    const chosen = fitting();
    if (chosen.length === 0) return null;
    const text = wrap(chosen.map(lineOf));
    const records = chosen.filter((entry) => typeof entry !== 'string');
    logInjection(mio, to, trigger, Buffer.byteLength(text), records);
    return text;
  });
}

export function deliver(mio: Mio, to: Listener, trigger: Trigger, items: Item[]): string | null {
  return items.length > 0 ? deliverSections(mio, to, trigger, [{ entries: items }]) : null;
}
