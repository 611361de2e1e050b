import type { Page, Route } from './bridge.ts';
import type { EventSource, MioEvent } from './events.ts';

const PAGES: Record<EventSource, Page> = {
  job: 'processes',
  watch: 'processes',
  approval: 'processes',
  loop: 'processes',
  goal: 'processes',
  session: 'sessions',
  host: 'hosts',
  store: 'settings',
};

/** Where the thing that an event or episode is about can be seen. */
export function routeTo({ source, sourceId }: Pick<MioEvent, 'source' | 'sourceId'>): Route {
  return { page: PAGES[source], id: source === 'store' ? 'doctor' : sourceId };
}
