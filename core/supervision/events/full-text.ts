import { clipMessage, inOneLine } from '../../base/system/text.ts';
import type { EventData } from '../../contract/events.ts';
import type { Unworded } from '../../contract/message.ts';
import { isMessage, type Message, say, word } from '../../contract/message.ts';
import { briefLines } from './brief.ts';

/** An event as one text. It is put together when read, so that a quotation is stored once and can be taken out. */
export function fullText(summary: Message, { fix, fixId, lines, omitted }: Unworded<EventData>): Message {
  if (!lines) return summary;
  const parts = [
    ...(word(summary) ? [summary] : []),
    ...(fix && fixId ? [say('The same error was fixed before ({fixId}): {fix}', { fixId, fix: inOneLine(fix) })] : []),
    ...lines,
    ...(omitted ? [say('… and {omitted|# more line|# more lines}', { omitted })] : []),
  ];
  const whole = parts.map((part) => (isMessage(part) ? word(part) : part));
  const fitted = briefLines(whole).map((line, place) => {
    const part = parts[place];
    return isMessage(part) ? clipMessage(part, line.length) : line;
  });
  return say('{lines|\n}', { lines: fitted });
}
