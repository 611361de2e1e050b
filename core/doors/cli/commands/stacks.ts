import { Argument } from 'commander';
import { plural } from '../../../base/system/text.ts';
import { MioError } from '../../../contract/errors.ts';
import { verbatim, word } from '../../../contract/message.ts';
import type { Stack } from '../../../contract/stacks.ts';
import { describeOutcome, describeSpared } from '../../../supervision/jobs/reports.ts';
import type { AddCommands } from '../cli.ts';
import { failedWith } from '../failed-with.ts';
import { defaultCommand } from '../groups.ts';
import { printStarted } from '../jobs/ready.ts';
import { examples } from '../options.ts';
import { projectFolder } from '../references.ts';
import { type Cell, plain } from '../terminal.ts';

const STATUS_STYLES = { running: 'green', starting: 'yellow', troubled: 'red', stopped: 'dim' } as const;

function stackRow({ name, status, jobs, atLogin, file }: Stack): Cell[] {
  const running = jobs.filter((job) => job.status === 'running').length;
  return [
    name,
    { text: status, style: STATUS_STYLES[status] },
    `${running}/${jobs.length}`,
    atLogin ? 'yes' : 'no',
    file,
  ];
}

export const addStackCommands: AddCommands = (program, cli) => {
  function here() {
    if (cli.scope().all) throw new MioError('usage', verbatim('--all cannot be used here: this acts on one stack.'));
    return { cwd: projectFolder(cli) };
  }

  program
    .command('up [name...]')
    .description('start the processes of mio.yaml or a Procfile in order, and return when all are ready')
    .addHelpText('after', examples('mio up', 'mio up api'))
    .action(async (names: string[]) => {
      printStarted(
        cli,
        await cli.invoke('stacks.up', { ...here(), names }),
        'Nothing was started: every process is manual.',
      );
    });

  program
    .command('down [name...]')
    .description("stop a stack's processes, in reverse order")
    .addHelpText('after', examples('mio down', 'mio down worker'))
    .action(async (names: string[]) => {
      const result = await cli.invoke('stacks.down', { ...here(), names });
      const outcomes = result.jobs.map((job) =>
        plain(`${job.name} ${word(describeOutcome(job))}. ${describeSpared(job.spared) ?? ''}`.trimEnd()),
      );
      const survivors = result.jobs.reduce((count, { leftovers }) => count + leftovers, 0);
      const problem = survivors > 0 ? `${plural(survivors, 'process', 'processes')} could not be ended.` : undefined;
      cli.print(failedWith(result, 'conflict', problem), () => outcomes.join('\n') || 'Nothing was running.');
    });

  const stacks = program.command('stacks').description('list stacks, or have one start at login');
  defaultCommand(stacks, 'list')
    .description('list the stacks that have been started')
    .action(async () => {
      // Looks at the processes, which may have gone while no runtime ran.
      await cli.invoke('jobs.list', { ...cli.scope(), running: true, ports: true });
      cli.print(await cli.invoke('stacks.list', cli.scope()), (found) =>
        found.stacks.length === 0
          ? 'No stacks. Start one with "mio up".'
          : cli.terminal.table(['NAME', 'STATUS', 'RUNNING', 'AT LOGIN', 'FILE'], found.stacks.map(stackRow)),
      );
    });
  stacks
    .command('login')
    .description("have this folder's stack start at login, as its files now describe it")
    .addArgument(new Argument('<state>').choices(['on', 'off']))
    .action(async (state: string) =>
      cli.print(await cli.invoke('stacks.setAtLogin', { ...here(), atLogin: state === 'on' }), ({ name, atLogin }) =>
        plain(
          atLogin
            ? `${name} starts when Mio does at login: with "Launch at login" in the app, or after "mio runtime enable".`
            : `${name} does not start at login.`,
        ),
      ),
    );
  stacks
    .command('remove')
    .description("take this folder's stopped stack off the list, and delete its logs")
    .action(async () => cli.print(await cli.invoke('stacks.remove', here()), () => 'Removed.'));
};
