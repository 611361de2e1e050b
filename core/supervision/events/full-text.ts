import { oneLine, plural } from '../../base/system/text.ts';
import type { EventData } from '../../contract/events.ts';
import { briefLines } from './brief.ts';

/** An event as one text. It is put together when read, so that a quotation is stored once and can be taken out. */
export function fullText(summary: string, { fix, fixId, lines, omitted }: EventData): string {
  if (!lines) return summary;
  return briefLines([
    ...(summary ? [summary] : []),
    ...(fix && fixId ? [`The same error was fixed before (${fixId}): ${oneLine(fix)}`] : []),
    ...lines,
    ...(omitted ? [`… and ${plural(omitted, 'more line')}`] : []),
  ]).join('\n');
}
