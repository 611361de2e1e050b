import { expect, test } from 'vitest';
import { addCommands, createProgram, GROUPS } from '../../../core/doors/cli/program.ts';

const program = createProgram();
addCommands(program, { mio: {} });

const everyCommand = (command) => [command, ...command.commands.flatMap(everyCommand)];

function examplesOf(command) {
  let help = '';
  command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
  return help.split('Examples:\n')[1]?.trim().split('\n') ?? [];
}

test("every command's help has examples", () => {
  const bare = everyCommand(program).filter((command) => examplesOf(command).length === 0);
  expect(bare.map((command) => `${command.parent.name()} ${command.name()}`)).toEqual([]);
});

test('a command that is named is added without the others', () => {
  const named = Object.values(GROUPS).flatMap((parts) => parts.flatMap(([commands]) => commands.split(' ')));
  const all = program.commands.flatMap((command) => [command.name(), ...command.aliases()]);
  expect([...named, 'completion'].sort()).toEqual(all.sort());
  for (const name of named) {
    const alone = createProgram();
    addCommands(alone, { mio: {} }, ['--json', name]);
    const helpIn = (one) => everyCommand(one._findCommand(name)).map((command) => command.helpInformation());
    expect(helpIn(alone)).toEqual(helpIn(program));
    expect(alone.commands.length).toBeLessThan(10);
  }
});

test('the examples use only options that exist', () => {
  const wrong = everyCommand(program)
    .flatMap(examplesOf)
    .filter((line) => {
      const [own] = line.replace(/"[^"]*"|'[^']*'/g, 'text').split(/ (?:--|[#|&]+) /);
      const [first, ...words] = own.trim().split(/ +/);
      const commands = [program];
      for (const word of words) commands.push(...commands.at(-1).commands.filter((child) => child.name() === word));
      const last = commands.at(-1);
      commands.push(...last.commands.filter((child) => child.name() === last._defaultCommandName));
      const known = commands.flatMap(({ options }) => options.map(({ long }) => long));
      return (
        first === 'mio' &&
        !last._allowUnknownOption &&
        words.some((word) => word.startsWith('--') && !known.includes(word))
      );
    });
  expect(wrong).toEqual([]);
});
