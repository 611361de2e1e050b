import { type Fields, fields, integer, parseFields, text } from '../../turns/fields.ts';

const [WHOLE, SET, PUSH, DELETE] = [0, 1, 2, 3];

/** Follows only what the document has, so that no path can lead to a prototype. */
function holderAt(state: object, path: string[]): object | undefined {
  let value: unknown = state;
  for (const key of path) {
    value = value && typeof value === 'object' && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined;
  }
  return value && typeof value === 'object' ? value : undefined;
}

/** Answers false for a change that does not fit the document. */
function apply(state: object, { kind, k: keys, v: value, i: length }: Fields): boolean {
  if (!Array.isArray(keys)) return false;
  const path = keys.map((one) => `${integer(one) ?? text(one)}`);
  const holder = holderAt(state, path.slice(0, -1));
  const key = path.at(-1) ?? '';
  const isOutOfRange = Array.isArray(holder) && !(Number(key) <= holder.length);
  if (!holder || key === '__proto__' || isOutOfRange) return false;
  if (kind === SET) return Reflect.set(holder, key, value);
  if (kind === DELETE) return Reflect.deleteProperty(holder, key);
  if (kind !== PUSH) return false;
  const list: unknown = Reflect.get(holder, key);
  const kept = Array.isArray(list) ? list.slice(0, integer(length) ?? list.length) : [];
  return Reflect.set(holder, key, kept.concat(Array.isArray(value) ? value : []));
}

/** The session that a log of changes adds up to. Its last line may be half written. */
export function replay(log: string): { state: Fields; isWhole: boolean } {
  const lines = log.split('\n');
  let state: Fields = {};
  let isWhole = true;
  for (const [index, line] of lines.entries()) {
    const change = parseFields(line);
    if (!change) isWhole &&= line.trim() === '' || index === lines.length - 1;
    else if (change.kind === WHOLE) state = { ...fields(change.v) };
    else if (!apply(state, change)) isWhole = false;
  }
  return { state, isWhole };
}
