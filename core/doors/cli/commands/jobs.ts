import { isDeepStrictEqual } from 'node:util';
import { MioError } from '../../../contract/errors.ts';
import { type ReadyCheck, toReadyCheck } from '../../../contract/health.ts';
import type { Job } from '../../../contract/jobs.ts';
import { verbatim, word } from '../../../contract/message.ts';
import { isPerson } from '../../../supervision/approvals/authorize.ts';
import { commandText } from '../../../supervision/jobs/command-line.ts';
import { isLongRunning } from '../../../supervision/jobs/long-running.ts';
import { describeOutcome, describeSpared } from '../../../supervision/jobs/reports.ts';
import { findJobRow } from '../../../supervision/jobs/rows.ts';
import type { AddCommands, Cli } from '../cli.ts';
import { failedWith } from '../failed-with.ts';
import { addApprovalCommands } from '../jobs/approvals.ts';
import { attach } from '../jobs/attach.ts';
import { attend, exitCodeOf, printLog } from '../jobs/follow.ts';
import { printInterleaved, readInterleaved } from '../jobs/interleave.ts';
import { awaitReady, printStarted } from '../jobs/ready.ts';
import { addTerminalCommands, noteDetached } from '../jobs/terminals.ts';
import { examples, toNumber, toSeconds } from '../options.ts';
import { jobId, projectFolder } from '../references.ts';
import { type Cell, plain, relativeTime } from '../terminal.ts';

/** Of a foreground run's output, with `--json`. */
const JSON_OUTPUT_LINES = 200;
const FOLLOW_FROM_LINES = 20;

interface RunOptions {
  background?: boolean;
  foreground?: boolean;
  shell?: boolean;
  name?: string;
  match?: string;
  wake?: boolean;
  tty?: boolean;
  timeout?: number;
  session?: string;
  cwd?: string;
  restartOnFailure?: boolean;
  maxRestarts?: number;
  ready?: ReadyCheck;
}

interface LogOptions {
  since?: number;
  tail?: number;
  search?: string;
  follow?: boolean;
  times?: boolean;
}

const outcome = (job: Job) =>
  plain(`${job.name} (${job.id}) ${word(describeOutcome(job))}. ${describeSpared(job.spared) ?? ''}`.trimEnd());

function statusCell({ status, exitCode, signal, leftovers, question, health }: Job): Cell {
  if (question !== null) return { text: 'needs input', style: 'yellow' };
  if (status === 'running' && health === 'starting') return { text: health, style: 'yellow' };
  if (status === 'running' && health === 'unhealthy') return { text: health, style: 'red' };
  const text =
    (status === 'exited' ? `exited ${signal ?? exitCode}` : status) + (leftovers > 0 ? `, ${leftovers} left` : '');
  if (status === 'running') return { text, style: 'green' };
  return { text, style: leftovers > 0 ? 'yellow' : status === 'stopped' || exitCode === 0 ? 'dim' : 'red' };
}

/** Without "--", the parser takes Mio's options from anywhere: `git checkout -b topic` would lose its `-b`. */
function checkIsWhole(words: string[], { shell }: RunOptions): void {
  const endsWithWords = (typed: string[]) => isDeepStrictEqual(typed.slice(-words.length), words);
  const { argv } = process;
  const isQuoted = shell && words.length === 1;
  if (isQuoted || endsWithWords(argv) || (argv.at(-1) === '--json' && endsWithWords(argv.slice(0, -1)))) return;
  throw new MioError('usage', verbatim(`Put Mio's options first, then "--", then the command.`));
}

async function run(cli: Cli, words: string[], options: RunOptions): Promise<void> {
  checkIsWhole(words, options);
  const { name, match, wake, tty, cwd = projectFolder(cli), restartOnFailure, maxRestarts, ready } = options;
  const command = options.shell ? { command: words.join(' ') } : { argv: words };
  // A person can press Ctrl-C, but an agent would hang on a server until its host gave up.
  const background =
    options.background ??
    (ready !== undefined || (!options.foreground && !isPerson(cli.caller) && isLongRunning(commandText(command))));
  const { interrupted } = cli;
  const joins = tty && !background && !cli.json() && isPerson(cli.caller) && process.stdout.isTTY;
  const started = await cli.invoke('jobs.start', {
    ...command,
    name,
    match,
    wake,
    tty,
    cwd,
    restartOnFailure,
    maxRestarts,
    ready,
    timeoutSeconds: options.timeout,
    session: options.session,
    foreground: !background,
    streamed: !background && !joins && !cli.json(),
  });
  if (started.hint) cli.terminal.note(`mio: ${started.hint}`);
  if ((restartOnFailure || maxRestarts) && !started.restartOnFailure && !started.existing) {
    cli.terminal.note('mio: this job will not be restarted on failure, since that would take it out of this sandbox.');
  }
  if (ready) return awaitReady(cli, started);
  if (background) {
    const how = started.existing
      ? 'Already running:'
      : options.background
        ? 'Started'
        : 'This keeps running, so it went to the background:';
    return cli.print(started, ({ id, name, pid }) =>
      plain(
        `${how} ${name} (${id}, pid ${pid}).\n${tty ? `Join it with "mio attach ${id}"` : `Follow it with "mio logs -f ${id}"`}.`,
      ),
    );
  }
  if (started.existing) cli.terminal.note(`mio: following ${started.id}, which was already running.`);
  const joined = joins && started.tty ? await attach(cli, started.id, !started.existing) : 'missed';
  if (joined === 'detached') return noteDetached(cli, started);
  const job = await (joined === 'ended'
    ? cli.invoke('jobs.wait', { id: started.id })
    : attend(cli, started, interrupted));
  process.exitCode = exitCodeOf(job);
  if (cli.json()) {
    const { lines, total } = await cli.invoke('jobs.logs', { id: job.id, tail: JSON_OUTPUT_LINES });
    const output = lines.map(({ text }) => `${text}\n`).join('');
    return cli.print({ ...job, output, truncated: total > lines.length }, () => '');
  }
  if (job.leftovers > 0 || job.exitCode === null || job.status !== 'exited') cli.terminal.note(`mio: ${outcome(job)}`);
}

async function logsTogether(
  cli: Cli,
  references: string[],
  { since, tail, search, follow }: LogOptions,
): Promise<void> {
  if (since !== undefined)
    throw new MioError('usage', verbatim('--since is for one job without --times. Use --tail instead.'));
  const rows = references.map((reference) => findJobRow(cli, reference, cli.scope()));
  const jobs = [...new Map(rows.map((row) => [row.id, row])).values()];
  if (cli.json()) return cli.print(await readInterleaved(cli, jobs, { tail, search }), () => '');
  const { isTTY } = process.stdout;
  const query = { tail: tail ?? (follow && isTTY ? FOLLOW_FROM_LINES : undefined), search, ansi: isTTY };
  await printInterleaved(cli, jobs, query, follow ? cli.interrupted : undefined);
}

async function restartLost(cli: Cli): Promise<void> {
  const started = await cli.invoke('jobs.restartLost', cli.scope());
  printStarted(cli, started, 'No job was lost.');
  if (started.elsewhere > 0 && !cli.json()) {
    cli.terminal.note(`mio: other projects have lost jobs (${started.elsewhere}). Add --all to bring those back.`);
  }
}

export const addJobCommands: AddCommands = (program, cli) => {
  const { terminal } = cli;

  program
    .command('run')
    .description('run a command as a job that outlives the agent and the app')
    .usage('[options] -- <command...>')
    .argument('<command...>', 'the program and its arguments')
    .option('-b, --background', 'return at once')
    .option('--foreground', 'wait even for what looks like a server')
    .option('-c, --shell', 'run the words as one shell command')
    .option('--name <name>', 'the same name and command in this folder give the running job')
    .option('--match <regex>', 'raise an event for lines that match; start with (?i) to ignore case')
    .option('--wake', 'raise an event for every batch of output')
    .option('-t, --tty', 'give it a terminal, which "mio attach" joins')
    .option(
      '--timeout <span>',
      "stop it after this long; 0 for never (default: 1h for an agent's job, unless a server)",
      toSeconds,
    )
    .option('--session <id>', 'the agent session to wake')
    .option('--cwd <dir>', 'run in this folder')
    .option(
      '--ready <port|url|regex|any-port>',
      'run in the background, and return once that answers or is printed',
      toReadyCheck,
    )
    .option('--restart-on-failure', 'start it again, with growing pauses, when it fails')
    .option('--max-restarts <n>', 'give up after this many restarts in a row (default: 5)', toNumber)
    .addHelpText(
      'after',
      examples(
        'mio run -- npm test',
        'mio run --background --name web --match "(?i)error" -- npm run dev',
        'mio run -b --timeout 30m --shell "make && make check"',
      ),
    )
    .action((words: string[], options: RunOptions) => run(cli, words, options));

  program
    .command('ps')
    .description('list jobs, with their listening ports')
    .option('--running', 'leave out finished jobs')
    .option('--limit <n>', 'how many finished jobs to list (default: 50)', toNumber)
    .addHelpText('after', examples('mio ps', 'mio ps --all --running'))
    .action(async (options: { running?: boolean; limit?: number }) => {
      const now = cli.mio.machine.now();
      cli.print(await cli.invoke('jobs.list', { ...cli.scope(), ...options, ports: true }), ({ jobs }) =>
        jobs.length === 0
          ? `No jobs${cli.scope().all ? '' : ' in this project'}. Start one with "mio run".`
          : terminal.table(
              ['ID', 'STATUS', 'PID', 'STARTED', 'PORTS', 'NAME'],
              jobs.map((job) => [
                job.id,
                statusCell(job),
                job.status === 'running' ? job.pid : null,
                relativeTime(job.startedAt, now),
                job.ports?.join(',') || null,
                job.command.startsWith(job.name.replace(/…$/, '')) ? job.command : `${job.name}: ${job.command}`,
              ]),
            ),
      );
    });

  program
    .command('logs <job...>')
    .description("print a job's output, with secrets redacted; several jobs' are interleaved, with times")
    .option('--since <n>', 'only the lines after this one', toNumber)
    .option('-n, --tail <n>', 'only the last lines', toNumber)
    .option('--search <text>', 'only lines that hold this text, whatever its case')
    .option('-t, --times', 'show when each line came')
    .option('-f, --follow', 'keep printing until the job ends')
    .addHelpText('after', examples('mio logs web --tail 50', 'mio logs -f api web', 'mio logs web --search timeout'))
    .action(async (references: string[], { follow, ...options }: LogOptions) => {
      const isUnbounded = options.since === undefined && options.tail === undefined;
      if (cli.json() && follow) program.error('--follow cannot be used with --json. Pass "next" as --since instead.');
      if (references.length > 1 || (options.times && !cli.json()))
        return logsTogether(cli, references, { follow, ...options });
      const id = jobId(cli, references[0] ?? '');
      if (cli.json()) {
        const query = { id, ...options, ...(isUnbounded && { since: 0 }), limit: 10_000 };
        return cli.print(await cli.invoke('jobs.logs', query), () => '');
      }
      const { isTTY } = process.stdout;
      const start = isUnbounded && (follow && isTTY ? { tail: FOLLOW_FROM_LINES } : { since: 0 });
      const query = { id, ...options, ...start, ansi: isTTY, marks: isTTY };
      await printLog(cli, query, follow ? cli.interrupted : undefined);
    });

  program
    .command('stop <job>')
    .description('end a job and all its processes; "all" stops every job of the project')
    .option('--grace <span>', 'how long one job may take to end before it is killed (default: 3s)', toSeconds)
    .addHelpText('after', examples('mio stop web', 'mio stop all', 'mio stop all --all'))
    .action(async (id: string, { grace }: { grace?: number }) => {
      const result =
        id === 'all'
          ? await cli.invoke('jobs.stopAll', cli.scope())
          : await cli.invoke('jobs.stop', { id: jobId(cli, id), graceSeconds: grace });
      const jobs = 'jobs' in result ? result.jobs : [result];
      const survivor = jobs.find(({ leftovers }) => leftovers > 0);
      cli.print(
        failedWith(result, 'conflict', survivor && outcome(survivor)),
        () => jobs.map(outcome).join('\n') || 'No job was running.',
      );
    });

  program
    .command('restart [job]')
    .description('stop a job if it runs, and start it again with the same id, log and variables')
    .option('--fresh-env', "give it this shell's variables instead")
    .option('--lost', 'instead of one job, bring back in order those that a reboot ended')
    .addHelpText('after', examples('mio restart web', 'mio restart --lost --all'))
    .action(async (id: string | undefined, { freshEnv, lost }: { freshEnv?: true; lost?: true }) => {
      if (lost && id === undefined && !freshEnv) return restartLost(cli);
      if (lost || id === undefined) throw new MioError('usage', verbatim('Name a job, or give --lost alone.'));
      const job = await cli.invoke('jobs.restart', { id: jobId(cli, id), freshEnv });
      if (job.environment === 'caller' && !freshEnv) {
        terminal.note("mio: its own variables are no longer kept, so it has this shell's.");
      }
      cli.print(job, () => plain(`Restarted ${job.name} (${job.id}, pid ${job.pid}).`));
    });

  addTerminalCommands(program, cli);
  addApprovalCommands(program, cli);
};
