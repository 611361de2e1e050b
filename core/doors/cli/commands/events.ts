import { EPISODE_STATES, type Episode, type MioEvent, type Waited } from '../../../contract/events.ts';
import { getJobRow, toJob } from '../../../supervision/jobs/rows.ts';
import { idOrSourceId } from '../../../supervision/watches/sources.ts';
import type { AddCommands, Cli } from '../cli.ts';
import { defaultCommand } from '../groups.ts';
import { exitCodeOf } from '../jobs/follow.ts';
import { collect, examples, toNumber, toSeconds } from '../options.ts';
import { sourceId } from '../references.ts';
import { plain } from '../terminal.ts';
import { ago, stateCell } from './watch-text.ts';

const textOf = ({ text, count }: MioEvent) => (count > 1 ? `${text} (${count} times)` : text);

function describeWaited(id: string, { events, next, ended, status }: Waited): string {
  const shown = events.map((event) => `${event.type}: ${textOf(event)}`);
  const onward = `"mio wait ${id} --since ${next}" waits on.`;
  if (events.length === 0) return ended ? `${id} is over (${status}).` : `Nothing yet (${status}). ${onward}`;
  return [...shown, ...(ended ? [] : [onward])].join('\n');
}

function describeEpisodes(cli: Cli, episodes: Episode[]): string {
  if (episodes.length === 0) return 'Nothing needs a decision.';
  return cli.terminal.table(
    ['ID', 'KIND', 'STATE', 'OPENED', 'SOURCE', 'TEXT'],
    episodes.map(({ id, kind, state, snoozedUntil, openedAt, sourceId, text }) => {
      const shown = snoozedUntil ? `${state}, back ${ago(cli, snoozedUntil)}` : state;
      return [id, stateCell(kind), shown, ago(cli, openedAt), sourceId, text];
    }),
  );
}

interface WaitOptions {
  since?: number | undefined;
  timeout?: number | undefined;
  exitStatus?: true;
}

/** As the `timeout` command has it. */
const EXIT_STILL_RUNNING = 124;

function exitStatusOf(cli: Cli, id: string, { ended, status }: Waited): number {
  const job = getJobRow(cli.mio.store, id);
  if (job && job.status !== 'running') return exitCodeOf(toJob(job));
  if (!ended) return EXIT_STILL_RUNNING;
  return status === 'succeeded' ? 0 : 1;
}

async function waitForEnd(cli: Cli, reference: string, { since, timeout }: WaitOptions): Promise<void> {
  const id = sourceId(cli, reference);
  const endsAt = timeout === undefined ? undefined : performance.now() + timeout * 1000;
  const secondsLeft = () => (endsAt === undefined ? undefined : Math.max(0, endsAt - performance.now()) / 1000);
  const events: MioEvent[] = [];
  let waited: Waited | undefined;
  do {
    waited = await cli.invoke('wait', { id, since: waited?.next ?? since, timeoutSeconds: secondsLeft() });
    events.push(...waited.events);
  } while (waited.more || (!waited.ended && secondsLeft() !== 0));
  const exitStatus = exitStatusOf(cli, id, waited);
  cli.print({ ...waited, events, exitStatus }, (all) => plain(describeWaited(reference, all)));
  process.exitCode = exitStatus;
}

interface EventOptions {
  since?: number;
  source?: string;
  type?: string[];
  limit?: number;
  unread?: true;
  markRead?: true;
}

export const addEventCommands: AddCommands = (program, cli) => {
  program
    .command('wait <id>')
    .description("wait for a job's or watch's next events")
    .option('--since <cursor>', 'only events after this one: the "next" of the last wait', toNumber)
    .option('--timeout <span>', 'return with no events after this long (default: never)', toSeconds)
    .option('--exit-status', "wait for the end, and exit with the job's code; 124 after --timeout")
    .addHelpText(
      'after',
      examples('mio wait build --exit-status', 'mio wait job_0a1b2c3d4e5f --since 12 --timeout 5m --json'),
    )
    .action(async (id: string, { since, timeout, exitStatus }: WaitOptions) => {
      if (exitStatus) return waitForEnd(cli, id, { since, timeout });
      const waited = await cli.invoke('wait', { id: sourceId(cli, id), since, timeoutSeconds: timeout });
      cli.print(waited, () => plain(describeWaited(id, waited)));
    });

  program
    .command('events')
    .description('list the latest events, oldest first')
    .option('--since <cursor>', 'the events after this one instead', toNumber)
    .option('--source <id>', 'only those of this job or watch')
    .option('--type <type>', 'only this type; may be repeated', collect)
    .option('--unread', 'only those not yet marked as read')
    .option('--mark-read', 'mark the listed events as read')
    .option('--limit <n>', 'at most this many (default: 100)', toNumber)
    .addHelpText(
      'after',
      examples('mio events', 'mio events --all --type failed --type exit', 'mio events --unread --mark-read'),
    )
    .action(async ({ source, type, markRead, ...options }: EventOptions) => {
      const filters = { ...options, sourceId: source && idOrSourceId(cli, source, cli.scope()), types: type };
      const page = await cli.invoke('events.list', { ...cli.scope(), ...filters });
      const events = page.events.toSorted((a, b) => a.id - b.id);
      if (markRead) await cli.invoke('events.markRead', { ids: events.map(({ id }) => id) });
      const rows = events.map((event) => {
        return [event.id, ago(cli, event.timestamp), stateCell(event.type), event.sourceId, textOf(event)];
      });
      cli.print({ ...page, events }, () =>
        rows.length === 0 ? 'No events.' : cli.terminal.table(['ID', 'WHEN', 'TYPE', 'SOURCE', 'TEXT'], rows),
      );
    });

  const episodes = program
    .command('episodes')
    .description('list and answer what needs a decision')
    .addHelpText(
      'after',
      examples('mio episodes', 'mio episodes snooze ep_0a1b2c3d4e5f 2h', 'mio episodes resolve job_0a1b2c3d4e5f'),
    );
  const show = (result: { episodes: Episode[] }) => cli.print(result, () => describeEpisodes(cli, result.episodes));

  defaultCommand(episodes, 'list')
    .description('list the episodes that are open, acknowledged or snoozed')
    .option('--include-closed', 'also the resolved and superseded ones')
    .action(async ({ includeClosed }: { includeClosed?: true }) => {
      show(await cli.invoke('episodes.list', { ...cli.scope(), states: includeClosed && [...EPISODE_STATES] }));
    });

  for (const [action, description] of [
    ['acknowledge', "mark an episode, or all of a job's or watch's, as seen and in hand"],
    ['resolve', "mark an episode, or all of a job's or watch's, as needing nothing more"],
  ] as const) {
    episodes
      .command(`${action} <id>`)
      .description(description)
      .option('--note <text>', 'what you found or did')
      .action(async (id: string, options: { note?: string }) => {
        show(await cli.invoke(`episodes.${action}`, { id: idOrSourceId(cli, id, cli.scope()), ...options }));
      });
  }

  episodes
    .command('snooze <id> [until]')
    .description('put an episode aside for a span (default: 30m), or until a date and time')
    .option('--note <text>', 'why')
    .action(async (id: string, until: string | undefined, options: { note?: string }) => {
      show(await cli.invoke('episodes.snooze', { id: idOrSourceId(cli, id, cli.scope()), until, ...options }));
    });
};
