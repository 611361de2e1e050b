import type { Command } from 'commander';
import { invoker } from '../../../base/operations/request.ts';
import { plural } from '../../../base/system/text.ts';
import { HOST_NAMES, hostLabel, toHostName } from '../../../contract/host-names.ts';
import type { Invoke } from '../../../contract/operations.ts';
import { reachOf } from '../../../supervision/sessions/ability.ts';
import type { AddCommands, Cli } from '../cli.ts';
import { failedWith } from '../failed-with.ts';
import { defaultCommand } from '../groups.ts';
import { examples, toNumber, toSeconds } from '../options.ts';
import { projectFolder } from '../references.ts';
import { plain, relativeTime } from '../terminal.ts';
import { addBoardCommand, goalTable, handoffTable, loopTable, shortSession } from './board.ts';

const SESSION_OPTION = [
  '--session <id>',
  "a session's id or its beginning (default: the project's only live one)",
] as const;

/** A provider keeps a prompt in its cache for about this long. */
const CACHE_SECONDS = 300;

const whose = ({ host, sessionId }: { host: string; sessionId: string }) =>
  plain(`${hostLabel(host)} session ${shortSession(sessionId)}`);

/** A session is looked for in the project of the caller's folder. */
function inChosenProject(cli: Cli): Invoke {
  const caller = { ...cli.caller, cwd: projectFolder(cli) ?? cli.caller.cwd };
  return invoker(cli.dispatch, { caller, progress: (progress) => cli.terminal.progress(progress) });
}

function asList(command: Command, what: string, list: (includeEnded: boolean) => Promise<void>): void {
  command
    .description(`list ${what}`)
    .option('--include-ended', 'also those that have ended')
    .action(({ includeEnded = false }) => list(includeEnded));
}

function addControls(
  group: Command,
  cli: Cli,
  kind: 'loops' | 'goals',
  descriptions: { stop: string; resume: string },
): void {
  for (const action of ['stop', 'resume'] as const) {
    group
      .command(`${action} <id>`)
      .description(descriptions[action])
      .action(async (id: string) =>
        cli.print(await cli.invoke(`${kind}.${action}`, { id }), (it) => `${it.id} is ${it.status}.`),
      );
  }
}

function addHandoff(program: Command, cli: Cli): void {
  const handoff = program
    .command('handoff')
    .description("pass a session's task, jobs and watches to the next session of another agent")
    .argument('[session]', "its id or the beginning of it (default: the project's latest)")
    .option('--to <host>', HOST_NAMES.join(', '))
    .option('--note <text>', 'where things stand, and what to do next')
    .option('--dry-run', 'only show what would be passed on')
    .addHelpText(
      'after',
      examples('mio handoff --to codex', 'mio handoff 7c941c2f --to claude --dry-run', 'mio handoff list'),
    )
    .action(async (session: string | undefined, { to, note, dryRun }) => {
      if (!to) handoff.error("required option '--to <host>' not specified");
      const made = await cli.invoke('handoffs.create', { to, note, session, dryRun, project: cli.scope().project });
      if (made.warning) cli.terminal.note(made.warning);
      cli.print(made, ({ id, text, toHost }) =>
        dryRun
          ? plain(text)
          : `${plain(text)}\n\nThe next ${hostLabel(toHost)} session in this project receives this (${id}).`,
      );
    });
  asList(handoff.command('list'), 'handoffs that are waiting', async (includeEnded) => {
    cli.print(await cli.invoke('handoffs.list', { ...cli.scope(), includeEnded }), ({ handoffs }) =>
      handoffs.length > 0 ? handoffTable(cli, handoffs) : 'No handoffs.',
    );
  });
  handoff
    .command('cancel <id>')
    .description('take back a handoff that no session has received')
    .action(async (id: string) =>
      cli.print(await cli.invoke('handoffs.cancel', { id }), (it) => `Cancelled ${it.id}.`),
    );
}

function addLoop(program: Command, cli: Cli): void {
  const loop = program
    .command('loop')
    .description('send a prompt to an agent session on a timer')
    .addHelpText(
      'after',
      examples('mio loop start --every 5m "Check CI and fix what fails"', 'mio loop stop loop_3f9c'),
    );
  loop
    .command('start <prompt...>')
    .description('start a loop; a tick that finds the session busy is skipped')
    .requiredOption('--every <span>', 'from 30s to 24h', toSeconds)
    .option('--max-runs <n>', 'stop after this many (default and most: 50)', toNumber)
    .option(...SESSION_OPTION)
    .action(async (words: string[], { every, maxRuns, session }) => {
      const input = { prompt: words.join(' '), intervalSeconds: every, maxRuns, session };
      const started = await inChosenProject(cli)('loops.start', input);
      cli.print(started, ({ id }) => `Started ${id} in ${whose(started)}.`);
      if (every > CACHE_SECONDS)
        cli.terminal.note("Runs this far apart miss the provider's prompt cache, and cost more.");
    });
  asList(defaultCommand(loop, 'list'), 'loops', async (includeEnded) => {
    cli.print(await cli.invoke('loops.list', { ...cli.scope(), includeEnded }), ({ loops }) =>
      loops.length > 0 ? loopTable(cli, loops) : 'No loops.',
    );
  });
  addControls(loop, cli, 'loops', { stop: 'stop a loop', resume: 'resume a paused or stopped loop' });
}

function addGoal(program: Command, cli: Cli): void {
  const goal = program
    .command('goal')
    .description('keep an agent session working until a goal is complete or blocked')
    .addHelpText(
      'after',
      examples('mio goal start --check "npm test" "Make the suite pass on Node 24"', 'mio goal list'),
    );
  goal
    .command('start <objective...>')
    .description('give a session a goal')
    .option('--check <command>', 'a shell command that must pass before the goal counts as complete')
    .option('--max-turns <n>', 'nudge at most this often (default: 30)', toNumber)
    .option(...SESSION_OPTION)
    .action(async (words: string[], { check, maxTurns, session }) => {
      const started = await inChosenProject(cli)('goals.start', {
        objective: words.join(' '),
        check,
        maxTurns,
        session,
      });
      const when = reachOf(started.host).route === 'next-prompt' ? ' It takes effect when its next turn ends.' : '';
      cli.print(started, ({ id }) => `Started ${id} in ${whose(started)}.${when}`);
    });
  asList(defaultCommand(goal, 'list'), 'goals', async (includeEnded) => {
    cli.print(await cli.invoke('goals.list', { ...cli.scope(), includeEnded }), ({ goals }) =>
      goals.length > 0 ? goalTable(cli, goals) : 'No goals.',
    );
  });
  addControls(goal, cli, 'goals', {
    stop: 'give a goal up',
    resume: 'resume a goal; one that used up its turns gets as many again',
  });
}

function addWake(program: Command, cli: Cli): void {
  const { terminal } = cli;
  const ago = (time: string) => relativeTime(time, cli.mio.machine.now());
  const wake = program
    .command('wake')
    .description('see how agents were woken and what it cost, or send a test wake')
    .addHelpText('after', examples('mio wake list --days 30', 'mio wake test claude-code', 'mio wake inbox'));
  defaultCommand(wake, 'list')
    .description('list recent wakes, with their cost')
    .option('--days <n>', 'how far back (default: 7)', toNumber)
    .option('--limit <n>', 'how many to list (default: 50)', toNumber)
    .action(async ({ days, limit }) => {
      cli.print(await cli.invoke('wakes.list', { ...cli.scope(), days, limit }), ({ wakes, cost }) => {
        if (wakes.length === 0) return 'No wakes.';
        const rows = wakes.map((it) => [ago(it.sentAt), whose(it), it.reason, it.status, it.problem ?? it.text]);
        const tokens = `${plural(cost.tokens.input, 'input token')} and ${plural(cost.tokens.output, 'output token')}`;
        const total = `${plural(cost.wakes, 'wake')}, ${cost.confirmed} confirmed. The turns they began used ${tokens}.`;
        return `${terminal.table(['SENT', 'TO', 'FOR', 'STATUS', 'TEXT'], rows)}\n\n${total}`;
      });
    });
  wake
    .command('inbox')
    .description('list the messages that agents have not yet heard')
    .option('--session <id>', "only this session's")
    .option('--include-ended', 'also those delivered or withdrawn')
    .action(async ({ session, includeEnded }) => {
      cli.print(await cli.invoke('wakes.inbox', { ...cli.scope(), session, includeEnded }), ({ messages }) => {
        const rows = messages.map((it) => [ago(it.timestamp), shortSession(it.sessionId), it.status, it.via, it.text]);
        return rows.length > 0
          ? terminal.table(['WHEN', 'SESSION', 'STATUS', 'VIA', 'MESSAGE'], rows)
          : 'Nothing is waiting.';
      });
    });
  wake
    .command('hosts')
    .description('say whether each host can be woken')
    .action(async () => {
      cli.print(await cli.invoke('wakes.abilities', {}), ({ hosts }) => {
        const rows = hosts.map((it) => [it.host, it.lastConfirmedAt && ago(it.lastConfirmedAt), it.expectation]);
        return terminal.table(['HOST', 'LAST WOKEN', 'HOW'], rows);
      });
    });
  const test = wake
    .command('test [host]')
    .description("wake a host's latest idle session, which costs one short turn, and wait for evidence")
    .option(...SESSION_OPTION)
    .option('--timeout <span>', 'how long to wait (default: 30s)', toSeconds)
    .action(async (word: string | undefined, { session, timeout }) => {
      const host = toHostName(word);
      if (word && !host) test.error(`"${word}" is not a host. Choose one of: ${HOST_NAMES.join(', ')}.`);
      const result = await inChosenProject(cli)('wakes.test', { host, session, timeoutSeconds: timeout });
      const { confirmed, message } = result;
      cli.print(failedWith(result, 'timed_out', confirmed ? undefined : message), () => plain(message));
    });
}

export const addWakeCommands: AddCommands = (program, cli) => {
  for (const add of [addBoardCommand, addHandoff, addLoop, addGoal, addWake]) add(program, cli);
};
