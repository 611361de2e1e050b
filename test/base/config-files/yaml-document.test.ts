import { expect, test } from 'vitest';
import { yaml } from '../../../core/base/config-files/yaml.ts';
import { withoutFrontMatter } from '../../../core/base/markdown/front-matter.ts';
import { parseMioYaml } from '../../../core/supervision/stacks/files/mio-yaml.ts';

const braces = (depth) => `${'{'.repeat(depth)}name${'}'.repeat(depth)}`;

test.each([braces(80), `${'[{'.repeat(60)}a${'}]'.repeat(60)}`, `\n  ${'? '.repeat(80)}a`])(
  'keys nested in keys are refused wherever YAML is read, as their values would take years to make: %#',
  (nested) => {
    const text = `kind: rule\ntitle: ${nested}\n`;
    expect(withoutFrontMatter(`---\n${text}---\nThe note`)).toEqual({
      fields: {},
      body: 'The note',
      fault: 'Keys are nested in keys more than 4 deep',
    });
    expect(() => yaml.parse(text)).toThrow('nested in keys');
    expect(() => parseMioYaml('mio.yaml', text)).toThrow(/nested in keys/);
  },
);

test("a template's braces still pass", () => {
  const { fields, fault } = withoutFrontMatter(`---\nkind: rule\ntitle: ${braces(3)}\n---\nThe note`);
  expect([fields.kind, fault]).toEqual(['rule', undefined]);
});

test("nesting that exhausts the library's stack is a fault of the file", () => {
  const text = `kind: rule\n${': '.repeat(20_000)}\npaths: []\n`;
  expect(withoutFrontMatter(`---\n${text}---\nThe note`)).toMatchObject({
    body: 'The note',
    fault: expect.any(String),
  });
  expect(() => parseMioYaml('mio.yaml', text)).toThrow(/mio\.yaml/);
});
