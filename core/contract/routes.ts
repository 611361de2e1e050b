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

export function hrefOf(page: Page, id?: string): string {
  return id ? `#/${page}/${encodeURIComponent(id)}` : `#/${page}`;
}

/** Where the thing that an event or episode is about can be seen. */
export function routeTo({ source, sourceId, data }: Pick<MioEvent, 'source' | 'sourceId' | 'data'>): Route {
  if (source === 'job' && typeof data.line === 'number') return { page: 'processes', id: `${sourceId}.${data.line}` };
  return { page: PAGES[source], id: source === 'store' ? 'doctor' : sourceId };
}

/** An address on Processes can name a line of a job's log after the job's id. */
export function lineIn(address: string): { id: string; line: number | undefined } {
  const [, id = address, line] = /^(.+)\.([1-9]\d*)$/.exec(address) ?? [];
  return { id, line: line === undefined ? undefined : Number(line) };
}
