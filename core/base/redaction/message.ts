import { type Message, mapValues, verbatim, word } from '../../contract/message.ts';
import { redact } from './redact.ts';

/** Some secrets are known only by the words around them. A message that holds one is kept as redacted text alone. */
export function redactMessage(message: Message): Message {
  const text = redact(word(message));
  const redacted = mapValues(message, (value) => (typeof value === 'string' ? redact(value) : value));
  return word(redacted) === text ? redacted : verbatim(text);
}
