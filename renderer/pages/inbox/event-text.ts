import type { Episode, MioEvent } from '../../../core/contract/events.ts';
import { t } from './words.ts';

/** The summary with the earlier fix and the output that the event quotes. */
export function eventText(event: MioEvent | Episode, { withFix = true } = {}): string {
  const { lines = [], fix, fixId } = event.data;
  const fixed = withFix && fixId ? [t.fixedBy(fix ?? '')] : [];
  return event.summary ? [event.summary, ...fixed, ...lines].join('\n') : event.text;
}
