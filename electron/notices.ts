import { clip, oneLine } from '../core/base/system/text.ts';
import type { Route } from '../core/contract/bridge.ts';
import type { MioEvent } from '../core/contract/events.ts';
import { routeTo } from '../core/contract/routes.ts';
import type { Settings } from '../core/contract/settings.ts';
import type { Words } from './words.ts';

/** At most `BURST` notifications in any `PERIOD_MS`, and one for the same kind of news from the same source. */
const BURST = 5;
const PERIOD_MS = 15_000;

export interface Notice {
  title: string;
  body: string;
  route: Route;
}

type Muting = Pick<Settings, 'mutedEvents' | 'mutedUntil' | 'quietHours'>;

function isMuted({ mutedEvents, mutedUntil, quietHours }: Muting, type: string, now: number): boolean {
  if (mutedEvents.includes(type) || (mutedUntil !== null && now < Date.parse(mutedUntil))) return true;
  if (!quietHours) return false;
  const time = new Date(now).toTimeString().slice(0, 5);
  const { from, to } = quietHours;
  return from <= to ? from <= time && time < to : from <= time || time < to;
}

/** Whoever runs a job in the foreground sees its output and its end already. */
export function deservesNotice({ type, data, read }: MioEvent, settings: Muting, now: number): boolean {
  return !read && data.foreground !== true && !isMuted(settings, type, now);
}

function headline(words: Words, event: Pick<MioEvent, 'type' | 'sourceName' | 'data'>): string {
  const crashed = event.type === 'exit' && event.data.status === 'exited' && event.data.exitCode !== 0;
  return `${clip(oneLine(event.sourceName), 48)} ${crashed ? words.crashed : (words.events[event.type] ?? '')}`.trim();
}

const MACOS_BODY_BYTES = 256;

function clipToBytes(text: string, limit: number): string {
  if (Buffer.byteLength(text) <= limit) return text;
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(limit - Buffer.byteLength('…')));
  return `${text.slice(0, read)}…`;
}

/** Linux notification daemons read the body as markup, and macOS cuts it without a mark. */
export function notificationBody(platform: NodeJS.Platform, text: string): string {
  if (platform === 'darwin') return clipToBytes(text, MACOS_BODY_BYTES);
  return platform === 'linux' ? text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;') : text;
}

/** Groups and rate-limits events. One that must wait is held and counted, never dropped. */
export class NoticeQueue {
  readonly #held = new Map<string, MioEvent>();
  #shown: { key: string; at: number }[] = [];

  get isEmpty(): boolean {
    return this.#held.size === 0;
  }

  add(event: MioEvent): void {
    const key = `${event.sourceId} ${event.type}`;
    this.#held.set(key, { ...event, count: event.count + (this.#held.get(key)?.count ?? 0) });
  }

  /** What may be shown now. */
  take(words: Words, now: number): Notice[] {
    this.#shown = this.#shown.filter(({ at }) => Math.abs(now - at) < PERIOD_MS);
    const room = BURST - this.#shown.length;
    const due = [...this.#held].filter(([key]) => !this.#shown.some((shown) => shown.key === key));
    if (room <= 0 || due.length === 0) return [];
    for (const [key] of due) this.#held.delete(key);
    if (due.length > room) {
      this.#shown.push({ key: 'several', at: now });
      const body = due.slice(-4).map(([, event]) => headline(words, event));
      return [{ title: words.manyEvents(due.length), body: body.join('\n'), route: { page: 'inbox' } }];
    }
    return due.map(([key, event]) => {
      this.#shown.push({ key, at: now });
      const times = event.count > 1 ? ` (×${event.count.toLocaleString(words.locale)})` : '';
      return { title: headline(words, event) + times, body: clip(event.text, 600), route: routeTo(event) };
    });
  }
}
