import type { EventData, EventType } from '../../contract/events.ts';
import { label } from './quoting.ts';

export interface EventFacts {
  type: EventType;
  source: string;
  source_id: string;
  source_name: string;
  data: EventData;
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
  question: 'is waiting for input',
  'pattern-timeout': 'has a pattern that takes too long to match',
  succeeded: 'succeeded',
  failed: 'failed',
  cancelled: 'was cancelled',
  deadline: 'passed its deadline',
  expired: 'expired without a verdict',
  stalled: 'seems to be stuck',
  degraded: 'cannot see its target properly',
  unhealthy: 'is running but fails its check',
  warning: 'failed and was restarted',
  reminder: 'still needs an answer',
};

/** What happened, in Mio's words alone: some hosts show a wake as if the user had typed it. */
export function headline({ type, source, source_id, source_name, data }: EventFacts): string {
  const phrase = type === 'exit' ? exitPhrase(data) : (PHRASES[type] ?? 'has news');
  return `${source === 'job' ? 'Job' : 'Watch'} ${label(source_name)} (${source_id}) ${phrase}.`;
}
