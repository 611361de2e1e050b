import type { Command } from 'commander';

/**
 * Adds the subcommand that a bare group runs. Commander would also hand it a mistyped sibling, and then complain of
 * too many arguments instead of suggesting the name.
 */
export function defaultCommand(group: Command, usage: string): Command {
  const command = group.command(usage, { isDefault: true });
  group.hook('preSubcommand', (_, chosen) => {
    const words = group.args.slice(0, command.registeredArguments.length + 1);
    const isStray = words.length > command.registeredArguments.length && !words.some((word) => word.startsWith('-'));
    if (chosen === command && words[0] !== command.name() && isStray) (group as Internals).unknownCommand();
  });
  return command;
}

export function defaultOf(group: Command): Command | undefined {
  return group.commands.find((command) => command.name() === (group as Internals)._defaultCommandName);
}

/** What commander has but does not declare. */
type Internals = Command & { _defaultCommandName: string | null; unknownCommand(): never };
