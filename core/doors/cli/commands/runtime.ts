import { Option } from 'commander';
import { runtimeState, stopRuntime } from '../../../base/socket/control.ts';
import type { DashboardState, RuntimeState } from '../../../contract/runtime.ts';
import { disableService, enableService } from '../../../manage/service/service.ts';
import { openInBrowser } from '../../dashboard/browser.ts';
import type { AddCommands } from '../cli.ts';
import { failedWith } from '../failed-with.ts';
import { defaultCommand } from '../groups.ts';
import { keepRuntime } from '../keep-runtime.ts';
import { examples } from '../options.ts';

const describeRuntime = ({ running, pid, problem }: RuntimeState) =>
  problem ?? (running ? `The runtime is running (pid ${pid}).` : 'The runtime is not running.');

export const addRuntimeCommands: AddCommands = (program, cli) => {
  const { machine } = cli.mio;

  const runtime = program.command('runtime').description('start, stop or check the background process');
  runtime
    .command('start')
    .description('start it, unless it is running')
    .action(async () => cli.print({ running: true, pid: (await cli.invoke('runtime.info', {})).pid }, describeRuntime));
  runtime
    .command('stop')
    .description('stop it, by force if it does not answer; jobs keep running')
    .action(async () => {
      await stopRuntime(machine, cli.caller);
      cli.print({ running: false, pid: null }, describeRuntime);
    });
  runtime
    .command('enable')
    .description('have systemd or launchd start it at login and keep it going, for a machine with no tray')
    .action(async () =>
      cli.print({ enabled: true, file: await enableService(machine) }, ({ file }) => `It starts at login, by ${file}.`),
    );
  runtime
    .command('disable')
    .description('undo "enable"; it and its jobs keep running')
    .action(async () =>
      cli.print({ enabled: false, file: await disableService(machine) }, ({ file }) =>
        file ? `Removed ${file}.` : 'It was not enabled.',
      ),
    );
  runtime
    .command('keep')
    .description('for a service manager: start it with the stacks of a login, and again whenever it dies')
    .action(() => keepRuntime(cli));
  defaultCommand(runtime, 'status')
    .description('say whether it is running')
    .action(async () => {
      const state = await runtimeState(machine);
      cli.print(failedWith(state, 'runtime_unavailable', state.problem), () => describeRuntime(state));
    });

  program
    .command('dashboard')
    .description("serve Mio's pages to a browser on this machine")
    .addOption(new Option('--start', 'start serving and print the address (the default)').conflicts(['stop', 'status']))
    .addOption(new Option('--open', 'also open it in the browser').conflicts(['stop', 'status']))
    .addOption(new Option('--stop', 'stop serving').conflicts('status'))
    .option('--status', 'say whether it is being served')
    .addHelpText('after', examples('mio dashboard --open'))
    .action(async ({ stop, status, open }: Record<string, boolean | undefined>) => {
      let state: DashboardState = { running: false, url: null };
      if (!stop && !status) state = await cli.invoke('dashboard.start', {});
      else if ((await runtimeState(machine)).running) {
        state = await cli.invoke(stop ? 'dashboard.stop' : 'dashboard.status', {});
      }
      if (open && state.url && !(await openInBrowser(machine, state.url))) {
        cli.terminal.note('No browser could be opened. Open this address yourself:');
      }
      cli.print(state, ({ url }) => url ?? 'The dashboard is not being served.');
    });

  // The entry point runs these two as programs of their own. They stand here for the help.
  const startedByHosts = () => program.error('Put "mcp" or "hook" first, before any option.');
  program
    .command('mcp')
    .description("serve Mio's tools to an agent over MCP on stdin and stdout")
    .option('--tools <default|all>', 'which tools to list')
    .action(startedByHosts);
  program
    .command('hook <host>')
    .description("answer a host's hook; always exits without blocking it")
    .action(startedByHosts);
};
