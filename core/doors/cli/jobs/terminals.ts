import { MioError } from '../../../contract/errors.ts';
import type { Job } from '../../../contract/jobs.ts';
import { verbatim, word } from '../../../contract/message.ts';
import { describeOutcome } from '../../../supervision/jobs/reports.ts';
import type { AddCommands, Cli } from '../cli.ts';
import { examples } from '../options.ts';
import { jobId } from '../references.ts';
import { plain } from '../terminal.ts';
import { attach } from './attach.ts';

/** A terminal closes a moment before its job's end is recorded. */
const END_SECONDS = 2;

export function noteDetached(cli: Cli, { id, name }: Job): void {
  cli.terminal.note(plain(`\nmio: ${name} goes on running. "mio attach ${id}" joins it again.`));
}

export const addTerminalCommands: AddCommands = (program, cli) => {
  program
    .command('attach <job>')
    .description("join a job's terminal; Ctrl-] leaves it running")
    .addHelpText('after', examples('mio run -b --tty --name tests -- npx vitest', 'mio attach tests'))
    .action(async (reference: string) => {
      const job = await cli.invoke('jobs.get', { id: jobId(cli, reference) });
      if (job.status !== 'running') throw new MioError('conflict', verbatim(`${job.name} is not running.`));
      if (cli.json()) program.error('attach cannot be used with --json. Use "mio logs" and "mio send" instead.');
      if ((await attach(cli, job.id, false)) === 'detached') return noteDetached(cli, job);
      const ended = await cli.invoke('jobs.wait', { id: job.id, timeoutSeconds: END_SECONDS });
      const outcome = ended.status === 'running' ? 'is being restarted' : word(describeOutcome(ended));
      cli.terminal.note(plain(`\nmio: ${job.name} ${outcome}.`));
    });

  program
    .command('send <job> <text>')
    .description('type a line into a running job')
    .option('--no-enter', 'leave out the Enter that follows it')
    .addHelpText('after', examples('mio send migrate y', 'mio send tests q --no-enter', 'mio send setup ""'))
    .action(async (reference: string, text: string, { enter }: { enter: boolean }) => {
      cli.print(await cli.invoke('jobs.send', { id: jobId(cli, reference), text, enter }), ({ name }) =>
        plain(`Sent to ${name}.`),
      );
    });
};
