import { WAKE_MARK } from '../../agents/turns/markup.ts';
import { clip } from '../../base/system/text.ts';
import type { EventData, EventType } from '../../contract/events.ts';
import { quoted } from '../../memory/recall/wrap.ts';

const MAX_WAKE_LINES = 8;

export interface EventFacts {
  type: EventType;
  source: string;
  source_id: string;
  source_name: string;
  data: EventData;
}

/** Quoted on one line, so that it cannot pass for Mio's words or close the tag around them. */
export function label(text: string, limit = 60): string {
  return JSON.stringify(clip(quoted(text), limit));
}

function exitPhrase({ status, exitCode, signal }: EventData): string {
  if (status === 'timed-out') return 'ran out of time and was stopped';
  if (status === 'stopped') return 'was stopped';
  if (typeof exitCode === 'number') return `exited with code ${exitCode}`;
  return typeof signal === 'string' ? `was ended by ${signal}` : 'ended, and its exit code is unknown';
}

const PHRASES: Partial<Record<EventType, string>> = {
  match: 'printed output that matches its pattern',
  output: 'printed new output',
  'pattern-timeout': 'has a pattern that takes too long to match',
  succeeded: 'succeeded',
  failed: 'failed',
  cancelled: 'was cancelled',
  deadline: 'passed its deadline',
  expired: 'expired without a verdict',
  stalled: 'seems to be stuck',
  degraded: 'cannot see its target properly',
  warning: 'failed and was restarted',
  reminder: 'still needs an answer',
};

/** What happened, in Mio's words alone: some hosts show a wake as if the user had typed it. */
export function headline({ type, source, source_id, source_name, data }: EventFacts): string {
  const phrase = type === 'exit' ? exitPhrase(data) : (PHRASES[type] ?? 'has news');
  return `${source === 'job' ? 'Job' : 'Watch'} ${label(source_name)} (${source_id}) ${phrase}.`;
}

/** Its id comes back in the session's next prompt, which proves that it arrived. */
export function wakeText(body: string, wakeId: string): string {
  return `${WAKE_MARK} ${body}\n(Automatic message ${wakeId}.)`;
}

export function wakeIdsIn(prompt: string): string[] {
  return prompt.includes(WAKE_MARK) ? (prompt.match(/(?<=\(Automatic message )wake_[0-9a-f]{12}/g) ?? []) : [];
}

export function eventsBody(headlines: string[]): string {
  const lines = [...new Set(headlines)];
  const more = lines.length > MAX_WAKE_LINES ? [`And ${lines.length - MAX_WAKE_LINES} more.`] : [];
  return [
    ...lines.slice(0, MAX_WAKE_LINES),
    ...more,
    "Mio's monitor_read and watch_manage tools have the details. Go on with what was waiting for this, if anything.",
  ].join('\n');
}

/** The leading items whose sizes add up to no more than `room`. */
export function fitting<Item>(items: Item[], room: number, sizeOf: (item: Item) => number): Item[] {
  let left = room;
  const end = items.findIndex((item) => {
    left -= sizeOf(item);
    return left < 0;
  });
  return end === -1 ? items : items.slice(0, end);
}
