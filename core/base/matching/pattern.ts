import { MioError, messageOf } from '../../contract/errors.ts';
import { inField } from '../../contract/field-problems.ts';
import { type Message, say } from '../../contract/message.ts';

/** A JavaScript regular expression. A leading `(?i)`, as other tools spell it, ignores case. */
export function compilePattern(pattern: string): RegExp {
  return pattern.startsWith('(?i)') ? new RegExp(pattern.slice(4), 'i') : new RegExp(pattern);
}

/** The engine explains in English only, so other languages say first what kind of fault it is. */
export const patternFault = (error: unknown): Message => say('{patternFault}', { patternFault: messageOf(error) });

/** Refuses a pattern that does not parse. `field` names it in the message. */
export function checkPattern(field: string, pattern: string): void {
  try {
    compilePattern(pattern);
  } catch (error) {
    throw new MioError('invalid_input', inField(field, patternFault(error)));
  }
}
