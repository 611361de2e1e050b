// Small changes to good input, of the kinds that crashes, editors and newer versions of a host make.

const TOKENS = [
  ...'{}[]"\'\\,:=#-*&!|>%@`.<$ \t\n\r\0',
  ...[
    '\r\n',
    '\n\n',
    '\n---\n',
    '"""',
    "'''",
    '//',
    '/*',
    '*/',
    '<<: ',
    '&a ',
    '*a',
    '? ',
    '- ',
    ': ',
    '\n  ',
    '!!binary ',
  ],
  ...['\ufeff', '\u2028', '\u202e', '\ud800', '商店', '🙂', '\x1b[', '<!--', '-->', '```', '$(', '${', '<<a\n', '&&'],
  ...['__proto__', 'constructor', 'toString', 'null', 'true', '1e999', '-1', '0', '99999999999999999999'],
];

const ODD_VALUES = [
  ...[null, true, false, 0, -1, 1.5, 2 ** 31, 2 ** 53, 8.64e15, 1e308, -1e308, '', ' ', '0', '\0', '\ud800'],
  ...['__proto__', 'constructor', 'toString', '{', '{}', '[]', 'null', '[null]', '[{}]', '/', '..', 'file://x/%'],
  ...['0000-00-00T00:00:00Z', '+275760-09-13T00:00:00.000Z', '1969-01-01T00:00:00Z', '9999-12-31T23:59:59Z'],
  ...[[], {}, [null], [[]], [{}], [1], ['a'], { toString: 1 }, { length: 1e9 }, JSON.parse('{"__proto__":{"a":1}}')],
];

/** Every place in a JSON value, as its holder and its key. */
function placesIn(value) {
  if (typeof value !== 'object' || value === null) return [];
  return Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])]);
}

function nestedJson(value) {
  try {
    return typeof value === 'string' && /^[[{]/.test(value) ? JSON.parse(value) : undefined;
  } catch {
    return undefined;
  }
}

/** `random` gives numbers from 0 up to 1. */
export function mutator(random) {
  const below = (limit) => Math.floor(random() * limit);
  const pick = (list) => list[below(list.length)];

  function repeatedly(start, change) {
    let result = start;
    for (let left = 1 + below(4); left > 0; left--) result = change(result);
    return result;
  }

  /** Drops, doubles or moves one item. */
  function shuffled(items) {
    const at = below(items.length);
    const rest = random() < 0.5 ? items.toSpliced(at, 1) : items;
    return random() < 0.7 && items.length > 0 ? rest.toSpliced(below(rest.length + 1), 0, items[at]) : rest;
  }

  function changeText(text) {
    const at = below(text.length + 1);
    const put = (piece, dropped = 0) => text.slice(0, at) + piece + text.slice(at + dropped);
    if (random() < 0.001) return put(pick(TOKENS).repeat(20_000));
    return pick([
      () => put(pick(TOKENS)),
      () => put(pick(TOKENS), 1 + below(4)),
      () => put('', 1 + below(20)),
      () => put(text.slice(below(text.length)).slice(0, 1 + below(40))),
      () => shuffled(text.split('\n')).join('\n'),
      () => shuffled(text.split('\n')).join('\n'),
      () => text.slice(0, at),
    ])();
  }

  /** `others` are values from elsewhere in the input, which look right and so get further. */
  function otherValue(value, others = []) {
    const nested = nestedJson(value);
    if (nested && random() < 0.8) return JSON.stringify(changeJson(nested));
    if (typeof value === 'string' && random() < 0.3) return changeText(value);
    if (Array.isArray(value) && random() < 0.5) return shuffled(value);
    return structuredClone(pick(others.length > 0 && random() < 0.4 ? others : ODD_VALUES));
  }

  function changeJson(original) {
    const value = structuredClone(original);
    const places = placesIn(value);
    if (places.length === 0) return value;
    const [holder, key] = pick(places);
    const namesakes = places.filter(([, name]) => name === key).map(([other]) => other[key]);
    if (random() < 0.15) delete holder[key];
    else holder[key] = otherValue(holder[key], namesakes);
    return value;
  }

  return {
    below,
    pick,
    otherValue,
    text: (text) => repeatedly(text, changeText),
    json: (value) => repeatedly(value, changeJson),
    records: (records) => repeatedly(records, (list) => (random() < 0.25 ? shuffled(list) : changeJson(list))),
  };
}
