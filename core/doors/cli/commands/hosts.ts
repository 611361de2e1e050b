import { Argument, type Command } from 'commander';
import { HOST_LABELS, HOST_NAMES, type HostName, toHostName } from '../../../contract/host-names.ts';
import type { AddCommands } from '../cli.ts';
import { failedWith } from '../failed-with.ts';
import {
  describeChange,
  describeDiagnosis,
  describeEntry,
  describeInstall,
  describeOverview,
  describeSweep,
  hostTable,
} from '../host-views.ts';
import { examples } from '../options.ts';
import { refuseProject } from '../references.ts';
import { offerModel } from './model.ts';

interface InstallFlags {
  print?: boolean;
  dryRun?: boolean;
  approve?: boolean;
  writeBack?: boolean;
}

const HISTORY_OFFER = 'Mio reads all of their history. To limit that, first run "mio settings set historyDays 30".';

const hostArgument = (name: string) => new Argument(name, HOST_NAMES.join(', '));

function hostNamed(command: Command, word: string): HostName {
  return (
    toHostName(word) ??
    command.error(
      `"${word}" is not a host. Choose from: ${HOST_NAMES.join(', ')}. For any other agent, run "mio install --print".`,
    )
  );
}

export const addHostCommands: AddCommands = (program, cli) => {
  program
    .command('init')
    .description("create Mio's home and look for agent hosts")
    .action(async () =>
      cli.print(await cli.invoke('hosts.init', {}), ({ home, found }) =>
        [
          `Mio's home is ${home}.`,
          found.length > 0
            ? 'Add Mio to the hosts that were found:'
            : 'No agent host was found. "mio agents" lists those that Mio knows.',
          ...found.map((host) => `  mio install ${host.padEnd(12)} # ${HOST_LABELS[host]}`),
          ...(found.length > 0 ? [HISTORY_OFFER] : []),
        ].join('\n'),
      ),
    );

  program
    .command('status')
    .description("show Mio's version, home, observer and hosts")
    .action(async () => cli.print(await cli.invoke('hosts.overview', {}), (result) => describeOverview(cli, result)));

  program
    .command('agents')
    .description('list the agent hosts and the state of each')
    .action(async () => {
      const { agents, hosts } = await cli.invoke('hosts.overview', {});
      cli.print({ agents, hosts }, () => hostTable(cli, hosts));
    });

  program
    .command('install')
    .description("add Mio's MCP server, hooks and usage rules to a host; also repairs an install")
    .addArgument(hostArgument('[host]'))
    .option('--print', 'for any other agent: print the MCP entry and the usage rules to paste')
    .option('--dry-run', 'show the diff and change nothing')
    .option('--approve', 'approve the tools that run no commands (the default)')
    .option('--no-approve', 'leave every approval to you')
    .option('--write-back', "also write recent turns into each project's rules file")
    .option('--no-write-back', 'write nothing inside projects')
    .addHelpText(
      'after',
      examples(
        'mio install claude-code',
        'mio install codex --dry-run',
        'mio install workbuddy --no-approve',
        'mio install --print',
      ),
    )
    .action(async (word: string | undefined, { print, ...flags }: InstallFlags, command: Command) => {
      refuseProject(cli, 'An install covers every project.');
      if (Boolean(word) === Boolean(print))
        command.error(`Name one of ${HOST_NAMES.join(', ')}, or for any other agent pass --print alone.`);
      if (!word) return cli.print(await cli.invoke('hosts.entry', {}), describeEntry);
      const result = await cli.invoke('hosts.install', { host: hostNamed(command, word), ...flags });
      cli.print(result, () => describeInstall(cli, result));
      if (!flags.dryRun) await offerModel(cli);
    });

  program
    .command('uninstall')
    .description('remove Mio from a host, or with --all from every host; your data stays')
    .addArgument(hostArgument('[host]'))
    .option('--dry-run', 'show the diff and change nothing')
    .addHelpText('after', examples('mio uninstall codex', 'mio uninstall --all'))
    .action(async (word: string | undefined, { dryRun }: InstallFlags, command: Command) => {
      refuseProject(cli, 'An install covers every project.');
      if (Boolean(word) === Boolean(cli.scope().all)) command.error('Name one host, or pass --all.');
      if (word) {
        const result = await cli.invoke('hosts.uninstall', { host: hostNamed(command, word), dryRun });
        return cli.print(result, () => describeChange(cli, result));
      }
      const result = await cli.invoke('hosts.uninstallAll', { dryRun });
      cli.print(failedWith(result, 'config_invalid', result.failures[0]?.message), () => describeSweep(cli, result));
    });

  program
    .command('doctor')
    .description('check the database, the observer and each host, and say how to fix each fault')
    .option('--repair', 'first repair the launcher and every installed host')
    .option('--clean-up', 'first remove what mio-agent-runtime left in projects, and stop its observer')
    .option('--fix', 'both of these')
    .addHelpText('after', examples('mio doctor', 'mio doctor --repair'))
    .action(async ({ fix, repair = fix, cleanUp = fix }: Record<string, boolean | undefined>) => {
      const diagnosis = await cli.invoke('hosts.doctor', { repair, cleanUp });
      const first = diagnosis.findings.find(({ level }) => level === 'error');
      cli.print(failedWith(diagnosis, 'config_invalid', first?.detail), () => describeDiagnosis(cli, diagnosis));
    });
};
