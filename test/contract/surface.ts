// What programs can depend on, read from the tables themselves. Run this file at a release to pin it.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { operations } from '../../core/contract/operations.ts';
import { defaultOf } from '../../core/doors/cli/groups.ts';
import { addCommands, createProgram } from '../../core/doors/cli/program.ts';
import { TOOLS } from '../../core/doors/mcp/catalog.ts';

export const RELEASED = join(import.meta.dirname, '../fixtures/released-surface.json');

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
    yield* facts.length > 0 ? facts : [inner];
  }
}

function inputEntry(input, more) {
  const schema = z.toJSONSchema(input(), { io: 'input', unrepresentable: 'any' });
  return { offers: [...more, ...accepted(schema, '')], needs: schema.required ?? [] };
}

/** For each command, tool and operation: what a caller may use, and what it has to give. */
export function currentSurface() {
  const program = createProgram();
  addCommands(program, { mio: {} });
  return Object.fromEntries([
    ...commandEntries(program, 'command'),
    ...TOOLS.map(({ name, aliases = [], byDefault, input }) => [
      `tool ${name}`,
      inputEntry(input, [...aliases.map((alias) => `alias ${alias}`), ...(byDefault ? ['listed by default'] : [])]),
    ]),
    ...Object.entries(operations).map(([name, { doors, input }]) => [
      `operation ${name}`,
      inputEntry(
        input,
        doors.map((door) => `door ${door}`),
      ),
    ]),
  ]);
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
  const lines = Object.entries(currentSurface()).map((entry) => entry.map((part) => JSON.stringify(part)).join(': '));
  writeFileSync(RELEASED, `{\n${lines.join(',\n')}\n}\n`);
}
