import { type Code, encoded, isMessage, type Message, mapValues, say, term, type Value } from './message.ts';

const IN_FIELD = '{field}: {problem}';
export const WRONG_TYPE = 'Invalid input: expected {expected}, received {received}';

/** What is wrong with one field of an input. `field` is its path, such as `ready.port`; a limit is named `limit`. */
export const inField = (field: string, problem: Message): Message => say(IN_FIELD, { field, problem });

/** A schema's own complaint. zod carries only text. */
export const complaint = (code: Code): string => encoded(term(code));

export interface FieldLabel {
  label: string;
  /** How many of the input's units make one of the form's: 60 where the form asks for minutes and sends seconds. */
  unit?: number;
}

/** By path. `ready` also stands for `ready.port`, and `failCodes` for `failCodes.0`. */
export type FieldLabels = Readonly<Record<string, string | FieldLabel>>;

function labelFor(labels: FieldLabels, path: string): FieldLabel | undefined {
  const found = Object.hasOwn(labels, path) ? labels[path] : undefined;
  if (found !== undefined) return typeof found === 'string' ? { label: found } : found;
  return path.includes('.') ? labelFor(labels, path.slice(0, path.lastIndexOf('.'))) : undefined;
}

/** Someone who fills in a form has not heard of JSON's types. */
function inFormTerms(problem: Message, unit: number): Message {
  if (problem.$code === WRONG_TYPE && problem.$values.expected === 'number') return say('must be a number');
  if (problem.$code === WRONG_TYPE && problem.$values.expected === 'int') return say('must be a whole number');
  return mapValues(problem, (value, name) => (name === 'limit' && typeof value === 'number' ? value / unit : value));
}

/** The message with each field named as a form labels it, and its limits in the form's units. */
export function labelled(message: Message, labels: FieldLabels): Message {
  const { field, problem } = message.$values;
  if (message.$code === IN_FIELD && isMessage(problem)) {
    const found = labelFor(labels, String(field));
    return found ? inField(found.label, inFormTerms(problem, found.unit ?? 1)) : message;
  }
  function relabel(value: Value): unknown {
    if (isMessage(value)) return labelled(value, labels);
    return Array.isArray(value) ? value.map(relabel) : value;
  }
  const values = Object.entries(message.$values).map(([name, value]) => [name, relabel(value)]);
  return { ...message, $values: Object.fromEntries(values) };
}
