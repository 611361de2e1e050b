import { type Command, InvalidArgumentError, Option } from 'commander';
import { MioError } from '../../../contract/errors.ts';
import { verbatim } from '../../../contract/message.ts';
import type { Input } from '../../../contract/operations.ts';
import { SEMANTIC_MODES, withOptionNames } from '../../../contract/watches.ts';
import { shellCommand } from '../../../supervision/jobs/command-line.ts';
import type { AddCommands, Cli } from '../cli.ts';
import { defaultCommand } from '../groups.ts';
import { examples, toNumber, toSeconds } from '../options.ts';
import { projectFolder, sourceId, watchId } from '../references.ts';
import { addEventCommands } from './events.ts';
import { describeCreated, describeDetails, describeState, describeWatches } from './watch-text.ts';

/** `watch check` takes a command, or the id of a watch to check now. */
const WATCH_ID = /^watch_[\da-f]+$/;

type Options = Omit<Input<'watches.check'>, 'command'> & { expectedControlRevision?: number };

function toCodes(text: string, earlier: number[] = []): number[] {
  if (!/^\d+(,\d+)*$/.test(text)) throw new InvalidArgumentError('Expected exit codes such as 1,2.');
  return [...earlier, ...text.split(',').map(Number)];
}

const inputOf = (options: Options) => withOptionNames(options, 'flag') as Options;

const withRequestId = (command: Command) => command.option('--request-id <id>', 'makes a retry do nothing more');

const withControl = (command: Command) =>
  withRequestId(command).option('--expected-control-revision <n>', 'refuse if the watch has been changed', toNumber);

const withLabels = (command: Command) =>
  command
    .option('--name <name>', 'a name to use in place of the id')
    .option('--objective <text>', 'what the watch is for, shown with it')
    .option(
      '--expire <span>',
      'give up after this long; 0 for never (default: 24h, from the deadline if any)',
      toSeconds,
    );

const withDeadline = (command: Command) =>
  command.option('--deadline <when>', 'raise an event if there is no verdict by then: a span, or a date and time');

const withOwner = (command: Command) =>
  withRequestId(withLabels(command)).option('--session <id>', 'the agent session to wake');

const withPatterns = (command: Command) =>
  command
    .option('--ok <regex>', 'a line that means success')
    .option('--fail <regex>', 'a line that means failure; beats --ok')
    .option(
      '--silence <span>',
      'report this long without new output; 0 for never (default: file 10m, check 30m)',
      toSeconds,
    )
    .addOption(
      new Option('--semantic-mode <mode>', 'notice output that repeats or waits for input').choices(SEMANTIC_MODES),
    );

const withSchedule = (command: Command) =>
  command
    .option('--interval <span>', 'pause between runs (default: 30s)', toSeconds)
    .option('--timeout <span>', 'limit for one run (default: 10s)', toSeconds)
    .option('--fail-codes <codes>', 'exit codes that mean failure, such as 1,2', toCodes);

function addCreation(watch: Command, cli: Cli): void {
  const inProject = () => ({ project: cli.scope().project });

  withOwner(withDeadline(withPatterns(watch.command('file <path>'))))
    .description('watch a file for a line that means success or failure')
    .option('--from-start', 'also judge the lines that are already there')
    .addHelpText('after', examples('mio watch file build.log --ok "BUILD SUCCESS" --fail "^ERROR" --deadline 20m'))
    .action(async (path: string, options: Options) => {
      if (path === '-')
        throw new MioError(
          'invalid_input',
          verbatim('Standard input cannot be watched. Name a file, or use "mio run".'),
        );
      cli.print(await cli.invoke('watches.file', { ...inputOf(options), ...inProject(), path }), describeCreated(cli));
    });

  withOwner(withDeadline(withSchedule(withPatterns(watch.command('check <command-or-id...>')))))
    .description("run a command at intervals until it reports a verdict; with a watch's id, check that watch now")
    .option('--cwd <dir>', 'where the command runs')
    .option('--expected-control-revision <n>', 'with an id: refuse if the watch has been changed', toNumber)
    .addHelpText(
      'after',
      examples(
        'mio watch check "curl -fs localhost:3000/health" --interval 5',
        'mio watch check "gh run view 123 --json conclusion -q .conclusion" --ok "^success$" --fail "^failure$"',
        'mio watch check watch_0a1b2c3d4e5f',
      ),
    )
    .action(async (words: string[], options: Options) => {
      const [first = ''] = words;
      if (words.length === 1 && WATCH_ID.test(first)) {
        const { requestId, expectedControlRevision, ...others } = options;
        if (Object.keys(others).length > 0)
          throw new MioError('usage', verbatim('To change a watch, use "mio watch update".'));
        const checked = await cli.invoke('watches.checkNow', { id: first, requestId, expectedControlRevision });
        return cli.print(checked, describeState);
      }
      const command = words.length === 1 ? first : shellCommand(cli.mio.machine.platform, words);
      const cwd = options.cwd ?? projectFolder(cli);
      const created = await cli.invoke('watches.check', { ...inputOf(options), ...inProject(), command, cwd });
      cli.print(created, describeCreated(cli));
    });

  withOwner(withDeadline(watch.command('group <ids...>')))
    .description('watch several watches and jobs as one')
    .option('--any', 'succeed with the first member instead of with all')
    .addHelpText('after', examples('mio watch group build tests --name release --deadline 1h'))
    .action(async (references: string[], { any, ...options }: Options & { any?: true }) => {
      const members = references.map((reference) => sourceId(cli, reference));
      const input = { ...inputOf(options), ...inProject(), members, until: any ? ('any' as const) : undefined };
      cli.print(await cli.invoke('watches.group', input), describeCreated(cli));
    });

  withOwner(watch.command('deadline <when>'))
    .description('raise an event after a span, or at a date and time')
    .addHelpText('after', examples('mio watch deadline 45m --objective "Look at the canary\'s error rate"'))
    .action(async (deadline: string, options: Options) => {
      const input = { ...inputOf(options), ...inProject(), deadline };
      cli.print(await cli.invoke('watches.deadline', input), describeCreated(cli));
    });
}

function addControl(watch: Command, cli: Cli): void {
  defaultCommand(watch, 'list')
    .description('list watches')
    .option('--include-closed', 'also the closed and expired ones')
    .action(async (options: { includeClosed?: true }) => {
      cli.print(await cli.invoke('watches.list', { ...cli.scope(), ...options }), describeWatches(cli));
    });

  watch
    .command('inspect <id>')
    .description('show a watch with its latest output and episodes')
    .option('--lines <n>', 'how many lines of output (default: 8)', toNumber)
    .action(async (id: string, options: { lines?: number }) => {
      cli.print(await cli.invoke('watches.inspect', { id: watchId(cli, id), ...options }), describeDetails(cli));
    });

  for (const [action, description] of [
    ['pause', 'stop looking until the watch is resumed'],
    ['resume', 'go on with a paused watch'],
    ['close', 'end a watch and resolve its episodes'],
  ] as const) {
    withControl(watch.command(`${action} <id>`))
      .description(description)
      .action(async (id: string, options: Options) => {
        cli.print(await cli.invoke(`watches.${action}`, { id: watchId(cli, id), ...options }), describeState);
      });
  }

  watch
    .command('remove <id>')
    .description('end a watch, and delete it with its output and events')
    .action(async (id: string) => {
      cli.print(await cli.invoke('watches.remove', { id: watchId(cli, id) }), (removed) => `Deleted ${removed.id}.`);
    });

  withControl(withLabels(withDeadline(withSchedule(withPatterns(watch.command('update <id>'))))))
    .description("change a watch's settings")
    .option('--command <command>', "a check's new command")
    .option('--no-ok', 'remove the ok pattern')
    .option('--no-fail', 'remove the fail pattern')
    .option('--no-deadline', 'remove the deadline')
    .addHelpText('after', examples('mio watch update build.log --deadline 2h --no-fail'))
    .action(async (id: string, options: Options) => {
      const removed = Object.entries<unknown>(options).flatMap(([name, value]) =>
        value === false ? [[name, null]] : [],
      );
      const input = { ...inputOf(options), ...Object.fromEntries(removed), id: watchId(cli, id) };
      cli.print(await cli.invoke('watches.update', input), describeState);
    });
}

export const addWatchCommands: AddCommands = (program, cli) => {
  const watch = program
    .command('watch')
    .description('watch a file, a check command, a group or a deadline')
    .addHelpText(
      'after',
      examples(
        'mio watch file build.log --ok "BUILD SUCCESS" --fail "^ERROR"',
        'mio watch check "curl -fs localhost:3000/health" --interval 5',
        'mio watch list',
      ),
    );
  addCreation(watch, cli);
  addControl(watch, cli);
  addEventCommands(program, cli);
};
