// What programs can depend on, read from the tables themselves. Run this file at a release to pin as much of
// it as the user docs show.
import { once } from 'node:events';
import { globSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { z } from 'zod';
import { operations } from '../../core/contract/operations.ts';
import { defaultOf } from '../../core/doors/cli/groups.ts';
import { addCommands, createProgram } from '../../core/doors/cli/program.ts';
import { answer } from '../../core/doors/dashboard/http.ts';
import { TOOLS } from '../../core/doors/mcp/catalog.ts';
import { resultFields } from './result-fields.ts';

export const RELEASED = join(import.meta.dirname, '../fixtures/released-surface.json');

const ROOT = join(import.meta.dirname, '../..');
const FOR_CONTRIBUTORS = /(architecture|benchmarks|contributing)\.md$/;
const ROUTES = ['POST /api/call/OPERATION', 'GET /api/pushes'];

const valued = (name, choices) => [name, ...(choices ?? []).map((choice) => `${name}=${choice}`)];

function* commandEntries(command, parent) {
  const path = `${parent} ${command.name()}`;
  const positions = command.registeredArguments.map((argument, at) => ({ argument, name: `argument ${at + 1}` }));
  const offers = [
    ...command.aliases().map((alias) => `alias ${alias}`),
    ...(defaultOf(command) ? [`default ${defaultOf(command).name()}`] : []),
    ...positions.flatMap(({ argument, name }) => [
      ...valued(name, argument.argChoices),
      ...(argument.variadic ? [`${name} repeats`] : []),
    ]),
    ...command.options.flatMap(({ long, short, required, argChoices }) =>
      [long, short].filter(Boolean).flatMap((flag) => valued(required ? `${flag} VALUE` : flag, argChoices)),
    ),
  ];
  const needs = [
    ...positions.filter(({ argument }) => argument.required).map(({ name }) => name),
    ...command.options.filter(({ mandatory }) => mandatory).map(({ long }) => long),
  ];
  yield [path, { offers, needs }];
  for (const child of command.commands) yield* commandEntries(child, path);
}

/** Every field at any depth, with each type and each named value that it takes. */
function* accepted({ anyOf = [], type = [], enum: values = [], items, properties = {} }, path) {
  for (const option of anyOf) yield* accepted(option, path);
  for (const name of [type].flat()) if (path) yield `${path}: ${name}`;
  for (const value of values) yield `${path}=${value}`;
  if (items) yield* accepted(items, `${path}[]`);
  for (const [name, field] of Object.entries(properties)) {
    const inner = path ? `${path}.${name}` : name;
    const facts = [...accepted(field, inner)];
    yield* facts;
    const takesAnything = facts.length === 0 || field.anyOf?.some((option) => Object.keys(option).length === 0);
    if (takesAnything) yield inner;
  }
}

function inputEntry(input, more) {
  const schema = z.toJSONSchema(input(), { io: 'input', unrepresentable: 'any' });
  return { offers: [...more, ...accepted(schema, '')], needs: schema.required ?? [] };
}

/** Those that the dashboard's server answers, with the token in the documented header. */
async function servedRoutes() {
  const context = { dispatch: async () => ({}), changes: { subscribe: () => () => {} } };
  const site = { context, token: 'token', caller: () => ({}) };
  const server = createServer((request, response) => answer(site, request, response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const served = [];
  for (const route of ROUTES) {
    const [method, path] = route.split(' ');
    const url = `http://127.0.0.1:${server.address().port}${path}`;
    if ((await fetch(url, { method, headers: { Authorization: 'Bearer token' } })).ok) served.push(route);
  }
  server.close().closeAllConnections();
  return served;
}

/** For each command, tool, route and result: what a caller may use, and what it has to give. */
export async function currentSurface() {
  const results = resultFields();
  const through = (door) => Object.entries(operations).filter(([, { doors }]) => doors.includes(door));
  const program = createProgram();
  addCommands(program, { mio: {} });
  return Object.fromEntries([
    ...commandEntries(program, 'command'),
    ...TOOLS.map(({ name, aliases = [], byDefault, input }) => [
      `tool ${name}`,
      inputEntry(input, [...aliases.map((alias) => `alias ${alias}`), ...(byDefault ? ['listed by default'] : [])]),
    ]),
    ...(await servedRoutes()).map((route) => [`route ${route}`, { offers: [], needs: [] }]),
    ...through('dashboard').map(([name, { input }]) => [`route POST /api/call/${name}`, inputEntry(input, [])]),
    // Routes give these, and `--json` prints them. An operation that the window cannot call is Mio's own plumbing.
    ...through('window').map(([name]) => [`result of ${name}`, { offers: results[name], needs: [] }]),
  ]);
}

/** Without the commands, tools, flags, fields and values that no page for users names in code or in quotes. */
export function documented(surface, docs) {
  const code = docs.match(/```[^`]*```|`[^`]*`|"[\w-]+"/g)?.join(' ') ?? '';
  const shown = new Set(code.match(/-{0,2}\w+(?:-\w+)*/g));
  // `events[].type=exit` and `--type VALUE=fix` end in a value, and `jobs[].pid: number` in a name.
  const lastWord = (text) =>
    text
      .replace(/(\[\])*(: \w+| VALUE| repeats)?$/, '')
      .split(/[ .=]/)
      .at(-1);
  const isShown = (text) => /^argument \d+( repeats)?$|^listed by default$/.test(text) || shown.has(lastWord(text));
  return Object.fromEntries(
    Object.entries(surface)
      .filter(([name]) => name.startsWith('route ') || isShown(name))
      .map(([name, { offers, needs }]) => [name, { offers: offers.filter(isShown), needs }]),
  );
}

/** The ways in which a caller written against `released` would fail on `current`. */
export function breaches(released, current) {
  return Object.entries(released).flatMap(([name, { offers, needs }]) => {
    const now = current[name];
    if (!now) return [`${name} is gone`];
    return [
      ...offers.filter((offer) => !now.offers.includes(offer)).map((offer) => `${name} has lost ${offer}`),
      ...now.needs.filter((need) => !needs.includes(need)).map((need) => `${name} now needs ${need}`),
    ];
  });
}

if (import.meta.main) {
  const pages = globSync(['README.md', 'docs/**/*.md'], { cwd: ROOT }).filter((page) => !FOR_CONTRIBUTORS.test(page));
  const docs = pages.map((page) => readFileSync(join(ROOT, page), 'utf8')).join('\n');
  const pinned = JSON.parse(readFileSync(RELEASED, 'utf8'));
  // What an earlier release's docs showed stays pinned.
  for (const [name, { offers, needs }] of Object.entries(documented(await currentSurface(), docs)))
    pinned[name] = { offers: [...new Set([...(pinned[name]?.offers ?? []), ...offers])], needs };
  const lines = Object.entries(pinned).map((entry) => entry.map((part) => JSON.stringify(part)).join(': '));
  writeFileSync(RELEASED, `{\n${lines.join(',\n')}\n}\n`);
}
