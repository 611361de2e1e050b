import { once } from 'node:events';
import { constants } from 'node:os';
import { findProgram } from '../../../base/system/programs.ts';
import type { Continuation } from '../../../contract/continuation.ts';
import { MioError } from '../../../contract/errors.ts';
import { HOST_LABELS, HOST_NAMES } from '../../../contract/host-names.ts';
import { verbatim } from '../../../contract/message.ts';
import type { AddCommands, Cli } from '../cli.ts';
import { examples } from '../options.ts';
import { plain } from '../terminal.ts';

function programOf({ caller }: Cli, { command: [name = ''], host }: Continuation): string {
  const program = findProgram(name, caller.env);
  if (program) return program;
  throw new MioError(
    'spawn_failed',
    verbatim(`${HOST_LABELS[host]}'s command "${name}" is not on the PATH. --print shows what to run.`),
  );
}

/** Gives the terminal to the host, and resolves to its exit code. */
async function runHost(cli: Cli, program: string, { command, cwd, env }: Continuation): Promise<number> {
  const { default: spawn } = await import('cross-spawn');
  // The launcher sets ELECTRON_RUN_AS_NODE for Mio, and it would break every Electron program below.
  const variables = Object.entries({ ...cli.caller.env, ...env, PWD: cwd, ELECTRON_RUN_AS_NODE: null });
  // This process stays for hours, and must not hold a database that a restore may replace.
  cli.mio.close();
  const child = spawn(program, command.slice(1), {
    cwd,
    env: Object.fromEntries(variables.map(([name, value]) => [name, value ?? undefined])),
    stdio: 'inherit',
  });
  // A terminal sends Ctrl-C to the host by itself.
  process.on('SIGINT', () => cli.caller.terminal || child.kill('SIGINT'));
  for (const signal of ['SIGTERM', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal));
  await once(child, 'exit');
  return child.signalCode ? 128 + constants.signals[child.signalCode] : (child.exitCode ?? 1);
}

function remark({ how, host, handoffId, isOpen }: Continuation): string | false {
  if (how === 'handoff') return `The new ${HOST_LABELS[host]} session takes over this work (${handoffId}).`;
  return isOpen && `This session may still be open in another ${HOST_LABELS[host]}. Close that one first.`;
}

export const addContinueCommand: AddCommands = (program, cli) => {
  program
    .command('continue')
    .description('resume a session in its own host and folder, or hand it to another host and start that')
    .argument('<session>', 'its id or the beginning of it')
    .option('--in <host>', HOST_NAMES.join(', '))
    .option('--print', 'print the command instead of running it')
    .addHelpText(
      'after',
      examples('mio continue 7c941c2f', 'mio continue 7c941c2f --in codex', 'mio continue 7c941c2f --print'),
    )
    .action(async (session: string, options) => {
      const input = { session, in: options.in };
      // An agent would get a second agent, outside its own permissions and with nobody at its prompt.
      const onlyPrints = options.print || cli.json() || (cli.caller.host !== undefined && !cli.caller.terminal);
      // Looked for first, so that a host that is missing is handed nothing.
      const found = onlyPrints
        ? undefined
        : programOf(cli, await cli.invoke('sessions.continue', { ...input, dryRun: true }));
      const continuation = await cli.invoke('sessions.continue', input);
      const said = !cli.json() && remark(continuation);
      if (said) cli.terminal.note(said);
      if (found) process.exitCode = await runHost(cli, found, continuation);
      else cli.print(continuation, ({ line }) => plain(line));
    });
};
