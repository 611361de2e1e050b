import { keepColours, stripAnsi } from '../../../base/matching/ansi.ts';
import { redact } from '../../../base/redaction/redact.ts';
import { clip } from '../../../base/system/text.ts';

const LINE_CHARACTERS = 16_384;

// A key spans lines, and a page can begin in the middle of one, so its lines are known by their PEM and OpenSSH widths.
const KEY_LINE = /^(?=.*[a-z])(?=.*[A-Z])(?:[A-Za-z0-9+/]{64}|[A-Za-z0-9+/]{70})$/;
const KEY_LAST_LINE = /^[A-Za-z0-9+/]+=*$/;

/** The line as a terminal would leave it, redacted. `previous` is the raw line before it, where that is known. */
export function displayLine(raw: string, { ansi = false, previous = '' } = {}): string {
  const drawn = raw.includes('\r') ? (raw.split('\r').findLast((piece) => stripAnsi(piece) !== '') ?? '') : raw;
  // Cut wide first, so that the final cut cannot leave half a secret.
  const kept = drawn.slice(0, 2 * LINE_CHARACTERS);
  const plain = stripAnsi(kept).replace(/[^\P{Cc}\t]/gu, '');
  if (KEY_LINE.test(plain) || (KEY_LAST_LINE.test(plain) && KEY_LINE.test(previous.trimEnd()))) return '[redacted]';
  const safe = redact(plain);
  // A colour code in the middle of a secret would hide it from the redactor.
  if (!ansi || safe !== plain) return clip(safe, LINE_CHARACTERS);
  // biome-ignore lint/suspicious/noControlCharactersInRegex: the escape of a colour code stays
  return clip(keepColours(kept).replace(/[^\P{Cc}\t\x1b]/gu, ''), LINE_CHARACTERS);
}
