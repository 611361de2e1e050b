import fc from 'fast-check';
import { stringify as toToml } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { stringify as toYaml } from 'yaml';
import { withBlock, withoutBlock } from '../../../core/base/config-files/block.ts';
import { ConfigDocument } from '../../../core/base/config-files/document.ts';
import { json } from '../../../core/base/config-files/json.ts';
import { toml } from '../../../core/base/config-files/toml.ts';
import { yaml } from '../../../core/base/config-files/yaml.ts';

const ENTRY = { command: 'C:\\Users\\José "J"\\商店\\mio', args: ['mcp'], env: { MIO_HOST: 'on' } };
const PATH = ['servers', 'mio'];

function added(syntax, text) {
  const document = new ConfigDocument('file', syntax, text);
  document.merge(PATH, ENTRY);
  return document;
}

function removed(syntax, text, original) {
  const document = new ConfigDocument('file', syntax, text, new ConfigDocument('file', syntax, original));
  document.remove(PATH);
  return document.text;
}

const awkward = [
  '[servers.mio]',
  '# no comment',
  '// no comment',
  '"""',
  "'''",
  '}',
  ']',
  'a: b',
  '- x',
  '\n',
  '\\',
  '商店',
];
const words = fc.array(fc.oneof(fc.constantFrom(...awkward), fc.string({ maxLength: 6 })), { maxLength: 3 });
const text = words.map((parts) => parts.join(''));
const key = fc
  .oneof(fc.stringMatching(/^[a-z]{1,5}$/), fc.constantFrom('a.b', 'two words', '商店'))
  .filter((word) => word !== 'mio');
const table = (value, minKeys = 0) => fc.dictionary(key, value, { minKeys, maxKeys: 3, noNullPrototype: true });
const scalar = fc.oneof(text, fc.integer(), fc.boolean());
const value = fc.oneof(
  scalar,
  fc.array(scalar, { maxLength: 3 }),
  table(scalar),
  fc.array(table(scalar, 1), { maxLength: 2 }),
);
const settings = fc
  .tuple(table(value, 1), fc.option(table(table(value, 1), 1)), table(value))
  .map(([before, servers, after]) => ({ ...before, ...(servers && { servers }), ...after }));
const style = fc.record({
  indent: fc.constantFrom(2, 4),
  crlf: fc.boolean(),
  finalBreak: fc.boolean(),
  other: fc.boolean(),
});

const WRITERS = {
  JSON: (data, { indent, other }) => JSON.stringify(data, null, other ? '\t' : indent),
  'JSON on one line': (data) => JSON.stringify(data),
  JSONC: (data, { indent, other }) =>
    `// top\n${JSON.stringify(data, null, indent)
      .replace(/([^[{,\n])(?=\n)/g, other ? '$1,' : '$1')
      .replaceAll('\n', ' // note, with "quotes"\n')}`,
  TOML: (data, { other }) =>
    `# top\n${toToml(data)
      .trim()
      .replaceAll('\n', other ? ' # [note]\n' : '\n')}`,
  YAML: (data, { indent, other }) => `# top\n${toYaml(data, { indent, indentSeq: other, version: '1.1' })}# end`,
};

describe.each(Object.keys(WRITERS))('%s', (format) => {
  const syntax = { TOML: toml, YAML: yaml }[format] ?? json;

  test('an entry is added alone and once, and its removal gives back the same text', () => {
    fc.assert(
      fc.property(settings, style, (data, chosen) => {
        const lf = WRITERS[format](data, chosen) + (chosen.finalBreak ? '\n' : '');
        const before = chosen.crlf ? lf.replaceAll('\n', '\r\n') : lf;
        const was = syntax.parse(before);
        const after = added(syntax, before).text;
        expect(syntax.parse(after)).toEqual({ ...was, servers: { ...was.servers, mio: ENTRY } });
        if (before.includes('\r\n')) expect(after).not.toMatch(/[^\r]\n/);
        expect(added(syntax, after).text).toBe(after);
        expect(removed(syntax, after, before)).toBe(before);
      }),
      { numRuns: 100 },
    );
  });
});

test.each([
  ['an empty object', json, '{}\n'],
  ['an empty container', json, '{\n  "servers": {}\n}\n'],
  ['a null container', json, '{\n  "servers": null\n}\n'],
  ['a container holding only a comment', json, '{\n  "servers": {\n    // none yet\n  }\n}\n'],
  ['a repeated key', json, '{\n  "servers": {"a": 1},\n  "servers": {"b": 2}\n}\n'],
  ['a comment before the closing brace', json, '{\n  "a": 1 /* one */\n  // "b": 2\n}\n'],
  ['mixed line ends', json, '{\r\n  "a": 1\n}\r\n'],
  ['line ends of CR alone', json, '{\r  "a": 1 // one\r}\r'],
  ['mixed line ends', yaml, 'a: 1\r\nservers:\r\n  b: 2\nc: 3\r\n'],
  ['an inline table', toml, 'servers = { other = { command = "x" } } # mine\n'],
  ['dotted keys', toml, 'servers.other.command = "x"\n\n[tui]\nwide = true\n'],
  ['an empty table', toml, '[servers]\n'],
  ['a header inside a string', toml, 'note = """\n[servers.mio]\ncommand = "x"\n"""\nraw = \'\'\'\n[x\'\'\'\n'],
  ['a list over several lines', toml, 'a = [\n  [1], # [b]\n  ["]"],\n]\nbig = 9007199254740993\nwhen = 1979-05-27\n'],
  ['an empty flow map', yaml, 'servers: {} # none\nmodel: x\n'],
  ['a null value', yaml, 'servers:\n# later\nmodel: x\n'],
  ['anchors', yaml, 'base: &base\n  timeout: 5\nservers:\n  other:\n    <<: *base\n'],
  ['document markers', yaml, '---\nmodel: x\n...\n'],
  ['a block of text last', yaml, 'servers:\n  other:\n    note: |\n      one\n\n      two\n\nmodel: x\n'],
  ['only comments', yaml, '# nothing yet\n'],
])('%s survives an install and its removal', (_, syntax, before) => {
  const after = added(syntax, before);
  expect(syntax.parse(after.text).servers.mio).toEqual(ENTRY);
  expect(removed(syntax, after.text, before)).toBe(before);
});

test.each([
  [toml, "[servers.mio] # by hand\ncommand = 'old' # why\ntimeout = 5\n[servers.mio.env]\nOWN = '1'\n"],
  [toml, '[servers]\nmio = { command = "old", timeout = 5, env = { OWN = "1" } } # why\n'],
  [toml, '[servers]\n"mio".command = "old" # why\nmio.timeout = 5\nmio.env.OWN = "1"\n'],
  [yaml, 'servers:\n  mio:\n    command: old # why\n    timeout: 5\n    env: {OWN: "1"}\n'],
  [json, '{"servers": {"mio": {"command": "old", /* why */ "timeout": 5, "env": {"OWN": "1"}}}}'],
])("an update keeps the user's own keys and comments in the entry (%#)", (syntax, before) => {
  const { text } = added(syntax, before);
  expect(syntax.parse(text).servers.mio).toEqual({ ...ENTRY, timeout: 5, env: { OWN: '1', ...ENTRY.env } });
  expect(text).toContain('why');
  expect(syntax.parse(removed(syntax, text, ''))).toEqual({});
});

test.each([
  [json, '{\n  "a": 1\n  "b": 2\n}', /not valid JSON at line 3 \(comma expected\)/],
  [json, '[1]', /does not hold keys and values/],
  [json, '{"servers": []}', /"servers" that is not a table/],
  [json, `{"a":${'['.repeat(200_000)}`, /nested too deeply/],
  [toml, 'a = 1\npath = "C:\\Users\\secret"\n', /not valid TOML at line 2 (?!.*secret)/s],
  [toml, '[a]\n[a]\n', /not valid TOML at line 2/],
  [yaml, 'a: 1\nb:\n\t- x\n', /not valid YAML at line 3/],
  [yaml, 'a: 1\nb: *missing\n', /not valid YAML at line 2/],
  [yaml, 'a:\n  <<: one\n', /not valid YAML at line 2 \(Merge/],
  [yaml, '# mine\rservers: {}\r', /line 1 \(a line ends in CR/],
  [yaml, 'servers: &all\n  x: 1\ncopy: *all\n', /cannot edit without changing other settings/],
])('a file that cannot be edited is refused with the cause (%#)', (syntax, before, message) => {
  expect(() => added(syntax, before)).toThrow(message);
});

describe('a Markdown block', () => {
  const block = { file: 'AGENTS.md', name: 'MIO_RULES' };

  test('is added once, and its removal gives back the same text', () => {
    const lines = fc.array(fc.constantFrom('', ' ', '# Rules', '- use `<!-- MIO_RULES_END -->`', '商店'), {
      maxLength: 6,
    });
    fc.assert(
      fc.property(lines, fc.constantFrom('\n', '\r\n', '\r'), (list, eol) => {
        const before = list.join(eol);
        const after = withBlock(before, block, 'One\nTwo\n');
        expect(after.startsWith(before)).toBe(true);
        expect(withBlock(after, block, 'One\nTwo\n')).toBe(after);
        expect(withoutBlock(withBlock(after, block, 'Newer\n'), block)).toBe(before);
      }),
    );
  });

  test('keeps a line appended to the file apart from its last marker', () => {
    expect(withoutBlock(`${withBlock('Mine', block, 'One')}More\n`, block)).toBe('Mine\nMore\n');
  });

  test('that has lost its end is refused, so that the text after it stays', () => {
    expect(() => withoutBlock('# Mine\n<!-- MIO_RULES_BEGIN -->\nAlso mine\n', block)).toThrow(/partner at line 2/);
  });
});

test.each([
  [toml, 'a = 1\nhooks = [ # first\n  { run = "#x" }, # second\n]\n', 'a = 1\n# first\n# second\nhooks = ['],
  [yaml, 'a: |\n  b\nhooks: [ # first\n  { run: "#x" }, # second\n  ]\n', 'a: |\n  b\n# first\n# second\nhooks: ['],
  [yaml, '{ # first\r\n  hooks: [{ run: "#x" }] }\r\n', '# first\r\n{'],
])('comments inside brackets outlast a change there: %#', (syntax, text, start) => {
  const document = new ConfigDocument('file', syntax, text);
  document.append(['hooks'], { run: 'mio' });
  expect(document.text.slice(0, start.length)).toBe(start);
  expect(document.list(['hooks'])).toEqual([{ run: '#x' }, { run: 'mio' }]);
});
