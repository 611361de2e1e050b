import type { HookCall } from '../../agents/hooks/protocol.ts';
import { WAKE_MARK } from '../../agents/turns/markup.ts';

const MAX_WAKE_LINES = 8;

/** Its id comes back in the session's next prompt, which proves that it arrived. */
export function wakeText(body: string, wakeId: string): string {
  return `${WAKE_MARK} ${body}\n(Automatic message ${wakeId}.)`;
}

export function wakeIdsIn(prompt: string): string[] {
  return prompt.includes(WAKE_MARK) ? (prompt.match(/(?<=\(Automatic message )wake_[0-9a-f]{12}/g) ?? []) : [];
}

/** The wakes that a hook's call shows to have arrived. */
export function wakesHeardIn({ moment, subagent }: HookCall): string[] {
  return moment.type === 'prompt' && !subagent ? wakeIdsIn(moment.prompt) : [];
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
