// Lines about jobs and watches for a hook to add to the model's context. Each list fits the bytes given to it.

import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import { word } from '../../contract/message.ts';
import { lineBytes } from '../../memory/recall/wrap.ts';
import { selectEvents } from '../events/rows.ts';
import { holdTelling } from '../events/telling.ts';
import { closeMessages, type InboxRow, missedIn, pendingFor } from '../inbox/inbox.ts';
import { fitting, label } from '../inbox/quoting.ts';
import { describeWork, liveWork } from '../inbox/work.ts';
import type { SessionRow } from '../sessions/sessions.ts';

const QUOTE_CHARACTERS = 300;

export const bytesOf = (lines: string[]): number => lines.reduce((sum, line) => sum + lineBytes(line), 0);

/** The earlier fix for a crash, and what the event itself says, which may be a process's output. */
function quotations(store: Store, { event_id }: InboxRow): string[] {
  const [event] = selectEvents(store, 'id = @event_id', { event_id });
  if (!event) return [];
  const { fix, portHolder, lines = [], leadsWithCause } = event.data;
  // The headline gives an exit's outcome, and a cause that was not recognised is usually in its last lines.
  const detail =
    (event.data.about ?? event.type) === 'exit'
      ? lines
          .join(' | ')
          .slice(leadsWithCause ? 0 : -QUOTE_CHARACTERS)
          .toWellFormed()
      : word(event.text).replaceAll('\n', ' | ');
  return [
    ...(fix ? [`Earlier fix: ${label(word(fix), QUOTE_CHARACTERS)}`] : []),
    ...(typeof portHolder === 'string' ? [`Cause: ${label(portHolder, QUOTE_CHARACTERS)}`] : []),
    ...(detail ? [`Detail: ${label(detail, QUOTE_CHARACTERS)}`] : []),
  ];
}

/** The newest headlines are given room first, then their quotations. What does not fit stays in the inbox. */
function deliver(
  { store, machine }: Mio,
  telling: string,
  messages: InboxRow[],
  via: 'hook' | 'next-session',
  bytes: number,
): string[] {
  const headline = ({ text }: InboxRow) => (via === 'hook' ? text : `Missed by an earlier session: ${text}`);
  const told = fitting(messages.toReversed(), bytes, (message) => lineBytes(headline(message)));
  let left = bytes - bytesOf(told.map(headline));
  const lines = told.map((message) => {
    const quotes = fitting(quotations(store, message), left, lineBytes);
    left -= bytesOf(quotes);
    return [headline(message), ...quotes].join(' ');
  });
  if (told.length > 0) holdTelling(machine, telling);
  closeMessages(store, told, via, telling);
  return lines.toReversed();
}

/** Takes a session's own messages. Those that have `woken` it come again, with the quotations that a wake leaves out. */
export function takeNews(
  mio: Mio,
  telling: string,
  session: SessionRow,
  bytes: number,
  woken: InboxRow[] = [],
): string[] {
  const news = () => [...woken, ...pendingFor(mio, session.session_id)].filter(({ reason }) => reason === 'event');
  // Read again under the lock, since the hooks of parallel tool calls meet here.
  return news().length === 0 ? [] : mio.store.write('wakes', () => deliver(mio, telling, news(), 'hook', bytes));
}

export function takeMissedNews(mio: Mio, telling: string, projectId: string, bytes: number): string[] {
  const { store } = mio;
  if (missedIn(mio, projectId).length === 0) return [];
  // Whoever stopped a job has done with it, and a new session never knew it.
  const wasStopped = ({ source_id }: InboxRow) =>
    store.get("SELECT 1 FROM jobs WHERE id = ? AND status = 'stopped'", source_id) !== undefined;
  return store.write('wakes', () => {
    closeMessages(store, missedIn(mio, projectId).filter(wasStopped), null);
    return deliver(mio, telling, missedIn(mio, projectId), 'next-session', bytes);
  });
}

export function runningWork(mio: Mio, projectId: string, session: SessionRow, bytes: number): string[] {
  const lines = liveWork(mio, { projectId }).map(
    (work) => `${work.owner_session === session.session_id ? 'Your running' : 'Running'} ${describeWork(work)}`,
  );
  if (bytesOf(lines) <= bytes) return lines;
  const rest = (count: number) => `${count} more are running; the status tool lists them.`;
  const shown = fitting(lines, bytes - lineBytes(rest(lines.length)), lineBytes);
  return shown.length > 0 ? [...shown, rest(lines.length - shown.length)] : [];
}

/** The quotations that a wake leaves out. */
export function detailsOf(store: Store, wakeId: string, bytes: number): string[] {
  const messages = store.all<InboxRow>('SELECT * FROM inbox WHERE wake_id = ? ORDER BY id', wakeId);
  const lines = messages.flatMap((message) => {
    const quotes = quotations(store, message);
    return quotes.length > 0 && messages.length > 1 ? [message.text, ...quotes] : quotes;
  });
  return fitting(lines, bytes, lineBytes);
}
