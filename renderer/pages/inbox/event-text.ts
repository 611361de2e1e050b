import type { Episode, MioEvent } from '../../../core/contract/events.ts';
import { t } from './words.ts';

/** The summary with the earlier fix and the output that the event quotes. */
export function eventText(event: MioEvent | Episode, { withFix = true, mostLines = Infinity } = {}): string {
  const { lines: all = [], leadsWithCause, fix, fixId } = event.data;
  const lines = leadsWithCause ? all.slice(0, mostLines) : all.slice(-mostLines);
  const fixed = withFix && fixId ? [t.fixedBy(fix ?? '')] : [];
  return event.summary ? [event.summary, ...fixed, ...lines].join('\n') : event.text;
}
