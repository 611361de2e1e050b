import { readFileSync } from 'node:fs';
import { InvalidArgumentError } from 'commander';
import { parseSpan } from '../../base/dates/moment.ts';
import { decodeText } from '../../base/system/decode.ts';
import { messageOf } from '../../contract/errors.ts';

export function toNumber(text: string): number {
  const value = Number(text);
  if (text.trim() === '' || !Number.isFinite(value)) throw new InvalidArgumentError('Expected a number.');
  return value;
}

export function toSeconds(text: string): number {
  const seconds = parseSpan(text);
  if (seconds === undefined) throw new InvalidArgumentError('Expected seconds, or a span such as 90s, 15m or 2h.');
  return seconds;
}

/** JSON itself, or `@FILE`; `@-` is standard input. */
export function toJson(text: string): unknown {
  try {
    const file = text.startsWith('@') ? text.slice(1) : undefined;
    return JSON.parse((file === undefined ? text : decodeText(readFileSync(file === '-' ? 0 : file), file)).trim());
  } catch (error) {
    throw new InvalidArgumentError(`Expected JSON or @FILE (${messageOf(error)}).`);
  }
}

/** For an option that may be given several times. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** For `addHelpText('after', ...)`. */
export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join('\n')}`;
}
