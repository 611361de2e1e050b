// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the files under test refer to variables
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { planStack } from '../../../core/supervision/stacks/plan.ts';
import { assignPorts } from '../../../core/supervision/stacks/ports.ts';
import { findStack } from '../../../core/supervision/stacks/rows.ts';
import { createSandbox } from '../../support/sandbox.ts';

let box: ReturnType<typeof createSandbox>;
beforeAll(() => {
  box = createSandbox();
});
afterAll(() => box.dispose());

async function plan(files, { names = [], env = {} } = {}) {
  const paths = Object.entries(files).map(([name, text]) => box.write(join(box.project, name), text));
  try {
    const invoke = async (_, input) => ({ ports: await assignPorts(box.mio.store, input.id, input.names) });
    const call = { mio: box.mio, invoke, caller: { door: 'cli', cwd: box.project, env } };
    return (await planStack(call, findStack(call, {}), names)).processes;
  } finally {
    for (const path of paths) rmSync(path);
  }
}

const api = (...lines) =>
  `processes:\n  api:\n    command: node api.js\n${lines.map((line) => `    ${line}\n`).join('')}`;

test.each([
  [api('comand: x'), 'line 4: api has no key "comand". It takes: command, cwd'],
  ['processes:\n  api:\n    cmd: x\n', 'line 3: api has no key "cmd"'],
  ['processes:\n  api:\n    cwd: .\n', 'line 2: api.command is required'],
  ['services:\n  api: x\n', 'line 1: the file has no key "services"'],
  [api('ready:', '  prot: 1'), 'line 5: api.ready has no key "prot"'],
  [api('after:', '  - db'), 'line 5: api comes after "db", which is not one of: api'],
  [`${api('after: [web]')}  web: {command: x, after: api}`, 'line 4: "after" forms a cycle: api -> web -> api'],
  [api('after: api'), 'line 4: "after" forms a cycle: api -> api'],
  [api('port: 70000'), 'line 4: api.port: must be at most 65,535'],
  [api('ready: {port: 1, line: x}'), 'line 4: api.ready: takes one of'],
  [api('ready: {line: "("}'), 'line 4: api.ready:'],
  [
    api('ready: {url: "http://example.com"}'),
    'line 4: api.ready: url: must be an http or https address on this machine',
  ],
  [api('ready: {url: /health}'), 'line 4: api.ready: refers to PORT, which is not set'],
  [api('ready: {port: 1, timeout: soon}'), 'line 4: api.ready.timeout must be seconds'],
  [api('health: {interval: 1}'), 'line 4: api.health needs a port or a url'],
  [api('restart: sometimes'), 'line 4: api.restart must be one of no, on-failure, always'],
  [api('env:', '  A: ${NOWHERE}'), 'line 5: NOWHERE is not set'],
  [api('port: auto', 'env: {PORT: 1}'), 'line 5: api has "port", which sets PORT'],
  [api('cwd: missing'), 'line 4: '],
  [`${api()}  api: again\n`, 'line 4: Map keys must be unique'],
  ['processes:\n\tapi: x\n', 'line 2: Tabs'],
  ['processes:\n  db:\u00a0x\n  api: x\n', 'line 2: a no-break space'],
  ['processes:\n\u00a0\u00a0api: x\n', 'line 2: a no-break space'],
  ['', 'line 1: processes must list processes by name'],
  [`processes:\n${Array.from({ length: 101 }, (_, n) => `  p${n}: x\n`).join('')}`, 'more than 100 processes'],
  [`${api()}#${'x'.repeat(200_000)}`, 'larger than 128 KB'],
])('mio.yaml %# is refused', async (text, message) => {
  await expect(plan({ 'mio.yaml': text })).rejects.toThrow(message);
});

test('the words that Mio knows may be in capitals', async () => {
  const [process] = await plan({ 'mio.yaml': api('port: Auto', 'restart: On-Failure') });
  expect(process).toMatchObject({ port: expect.any(Number), restart: 'on-failure' });
});

test('values reach a process as they were written, also through anchors, a BOM and CRLF', async () => {
  const text = [
    '\uFEFFx-node: &node',
    '  restart: on-failure',
    '  env: {VERSION: 1.10, ZIP: 007, DEBUG: no, EMPTY: }',
    'processes:',
    '  api: {<<: *node, command: node api.js}',
    '  yes: true',
  ].join('\r\n');
  expect(await plan({ 'mio.yaml': text })).toMatchObject([
    { name: 'api', restart: 'on-failure', variables: { VERSION: '1.10', ZIP: '007', DEBUG: 'no', EMPTY: '' } },
    { name: 'yes', command: 'true' },
  ]);
});

test('ports and .env fill in variables and checks', async () => {
  const [first, web] = await plan(
    {
      '.env':
        'export HOST=db # local\r\nDB="pg://${HOST}/${USER}"\nPASS=\'a$b${c}\'\nAPI_PORT=1\nAPI=:${API_PORT}\nPORT=9\n',
      'mio.yaml': `${api('port: auto', 'ready: {url: /health, timeout: 2m}')}  web:
    command: vite
    port: 5173
    env: {HOST: mine, URL: "\${HOST}:\${API_PORT}", LEVEL: "\${LEVEL:-info}", RAW: "$\${HOST}"}`,
    },
    { env: { USER: 'ada' } },
  );
  const { port } = first;
  expect(first.ready).toMatchObject({ url: `http://localhost:${port}/health`, timeoutSeconds: 120 });
  expect(first.variables).toEqual({
    HOST: 'db',
    DB: 'pg://db/ada',
    PASS: 'a$b${c}',
    API: `:${port}`,
    PORT: `${port}`,
    API_PORT: `${port}`,
    WEB_PORT: '5173',
  });
  expect(web).toMatchObject({
    ready: { port: 5173 },
    variables: { PORT: '5173', URL: `mine:${port}`, LEVEL: 'info', RAW: '${HOST}' },
  });
});

test('variables that double one another are refused at the limit', async () => {
  const doubling = Array.from({ length: 60 }, (_, n) => `V${n + 1}=\${V${n}}\${V${n}}\n`).join('');
  await expect(plan({ 'mio.yaml': api(), '.env': `V0=x\n${doubling}` })).rejects.toThrow('over 100000 characters');
});

test('a name brings what it comes after, and a manual process needs naming', async () => {
  const files = { 'mio.yaml': `${api('after: db')}  db: x\n  web: x\n  seed: {command: x, manual: true}` };
  const namesOf = async (names) => (await plan(files, { names })).map(({ name }) => name);
  expect(await namesOf([])).toEqual(['api', 'db', 'web']);
  expect(await namesOf(['api', 'seed'])).toEqual(['api', 'db', 'seed']);
  await expect(namesOf(['apo'])).rejects.toThrow('has no process "apo". It has: api, db, web, seed');
});

test("a Procfile gives web the user's PORT, and leaves out release", async () => {
  const Procfile = '# dev\r\nrelease: migrate\r\n\r\nworker:sidekiq -q a:b\r\nweb: puma -p $PORT\r\n';
  const [worker, web] = await plan({ Procfile, '.env': 'PORT=3000' });
  expect(web).toMatchObject({ command: 'puma -p $PORT', variables: { PORT: '3000' }, ready: undefined });
  expect(worker).toMatchObject({ command: 'sidekiq -q a:b', variables: { PORT: expect.stringMatching(/^2\d{4}$/) } });
  expect(await plan({ Procfile, 'Procfile.dev': 'css: watch' })).toMatchObject([{ name: 'css' }]);
  await expect(plan({ Procfile: 'web: a\nworker b' })).rejects.toThrow('line 2: expected "name: command"');
  await expect(plan({ Procfile: 'web: a\nweb: b' })).rejects.toThrow('line 2: web is already on line 1');
});
