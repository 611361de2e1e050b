// Files that people edit. Each is read rightly, or refused with a message of Mio's own.
import assert from 'node:assert/strict';
import { withBlock, withoutBlock } from '../../../core/base/config-files/block.ts';
import { ConfigDocument } from '../../../core/base/config-files/document.ts';
import { json } from '../../../core/base/config-files/json.ts';
import { toml } from '../../../core/base/config-files/toml.ts';
import { yaml } from '../../../core/base/config-files/yaml.ts';
import { factsIn, withSubject } from '../../../core/base/markdown/facts.ts';
import { MioError } from '../../../core/contract/errors.ts';
import { noteAsFile, parseNoteFile } from '../../../core/memory/repository-notes/format.ts';
import { checkDefinition } from '../../../core/supervision/stacks/files/definition.ts';
import { parseMioYaml } from '../../../core/supervision/stacks/files/mio-yaml.ts';
import { parseProcfile } from '../../../core/supervision/stacks/files/procfile.ts';

const SYNTAXES = { json, toml, yaml };

const lines = (...texts) => `${texts.join('\n')}\n`;

/** Undefined for a refusal. */
function unlessRefused(read) {
  try {
    return read();
  } catch (error) {
    if (error instanceof MioError) return undefined;
    throw error;
  }
}

/** A target that gives `check` one of the samples, changed, and shows that text with any fault. `check` says if it was taken. */
function onTexts(samples, check) {
  const kindOf = ([, syntax]) => Object.keys(SYNTAXES).find((name) => SYNTAXES[name] === syntax) ?? 'taken';
  const all = samples.map((sample) => [sample].flat());
  function attempt(mutate) {
    const sample = mutate.pick(all);
    // As it would come from the disk.
    const text = mutate.text(sample[0]).toWellFormed().replaceAll('\0', '');
    try {
      return check(text, sample[1]) ? [kindOf(sample)] : [];
    } catch (error) {
      error.stack = `${JSON.stringify(text.slice(0, 1000))}\n${error.stack}`;
      throw error;
    }
  }
  return Object.assign(() => attempt, { mustReach: all.map(kindOf) });
}

const CONFIGS = [
  [
    lines(
      '// mine',
      '{',
      '  "a": [1, {"b": "}"}], /* mine */',
      '  "servers": {',
      '    "x": {"args": []}, // mine',
      '  },',
      '  "hooks": [',
      '    {"run": "x"}',
      '  ]',
      '}',
    ),
    json,
  ],
  ['{"servers":{"x":{"env":{"A":"1"}}},"hooks":[],"a":null}', json],
  [
    lines(
      '# mine',
      'a = """',
      '[servers]',
      '"""',
      '[servers.x] # mine',
      "args = ['a', # mine",
      '  "b"]',
      'env.A = "1"',
      '',
      '[[hooks]]',
      'run = "x"',
    ),
    toml,
  ],
  [
    lines('servers = { x = { when = 1979-05-27, n = 1_000 } } # mine', 'hooks = [{ run = "x" }]', '["a.b"]', 'c = inf'),
    toml,
  ],
  [
    lines(
      '# mine',
      'base: &a',
      '  n: 5',
      'servers:',
      '  x: # mine',
      '    <<: *a',
      '    note: |',
      '      one',
      '',
      'hooks:',
      '- run: x # mine',
      '- run: "y"',
    ),
    yaml,
  ],
  [lines('---', 'servers: {x: {args: [a]}} # mine', 'hooks: []', 'a: >-', '  b', '? c', ': 2026-01-01', '...'), yaml],
];

const ENTRY = { command: 'C:\\José "J"\\mio', args: ['mcp'], env: { MIO_HOST: 'on' } };

/** A host's settings get an entry and a hook, and lose them again. */
export const configs = onTexts(CONFIGS, (text, syntax) => {
  const open = (source, original) => new ConfigDocument('file', syntax, source, original);
  const installed = unlessRefused(() => {
    const document = open(text);
    document.merge(['servers', 'mio'], ENTRY);
    document.append(['hooks'], { run: 'mio' });
    return document.text;
  });
  if (installed === undefined) return false;
  const document = open(installed, open(text));
  document.remove(['hooks', document.list(['hooks']).length - 1]);
  document.remove(['servers', 'mio']);
  assert.deepEqual(
    structuredClone(syntax.parse(document.text)),
    structuredClone(syntax.parse(text)),
    'Settings changed.',
  );
  assert.equal(document.text.split('mine').length, text.split('mine').length, 'A comment was lost.');
  return true;
});

const BLOCK = { file: 'file', name: 'MIO_RULES' };
const RULES = [
  lines('# Mine', '', '- mine', '```', 'mine', '```'),
  lines('mine', '', '<!-- MIO_RULES_BEGIN -->', 'Old', '<!-- MIO_RULES_END -->', '', 'mine'),
];

export const rulesFiles = onTexts(RULES, (text) => {
  const users = unlessRefused(() => withoutBlock(text, BLOCK));
  if (users === undefined) return false;
  const installed = withBlock(text, BLOCK, 'One\nTwo');
  assert.equal(withBlock(installed, BLOCK, 'One\nTwo'), installed, 'A second install changed it.');
  const words = (rules) => rules.match(/\S+/g);
  assert.deepEqual(words(withoutBlock(installed, BLOCK)), words(users), "The user's words changed.");
  return true;
});

const NOTES = [
  lines(
    '---',
    'kind: rule',
    'tags: [money, "a: b"]',
    'paths:',
    '  - "src/**/*.{ts,tsx}"',
    'cues: refund',
    '---',
    '',
    'Use the ledger.',
    '',
    '---',
    'Always.',
  ),
  lines('# Title', '', 'No front matter.'),
];

export const sharedNotes = onTexts(NOTES, (text) => {
  const note = unlessRefused(() => parseNoteFile(text, 'file'));
  if (note) assert.deepEqual(parseNoteFile(noteAsFile(note), 'file'), note, 'It changed when it was shared again.');
  return note;
});

export const markdown = onTexts([...NOTES, ...RULES], (text) => {
  const facts = unlessRefused(() => factsIn(text)) ?? [];
  for (const fact of facts) assert.match(withSubject(fact), /\S/);
  return facts.length > 0;
});

const definedBy = (parse) => (text) => {
  const definition = unlessRefused(() => parse('file', text.replace(/\r\n?/g, '\n')));
  if (!definition) return false;
  unlessRefused(() => checkDefinition(definition));
  for (const { command } of definition.processes) assert.match(command, /\S/);
  return true;
};

export const procfiles = onTexts(
  [lines('# mine', 'web: node web.js --port $PORT', '', 'worker:\tsh -c "a: b"', 'release: make')],
  definedBy(parseProcfile),
);

const STACK = lines(
  'x-base: &a',
  '  env: { A: 1.10, B: "$API_PORT" }',
  'processes:',
  '  db: postgres',
  '  api:',
  '    <<: *a',
  '    command: node api.js',
  '    after: [db]',
  '    port: auto',
  '    ready: { url: /health, timeout: 90s }',
  '    health: off',
  '    restart: on-failure',
);

export const stackFiles = onTexts([STACK], definedBy(parseMioYaml));
