import { once } from 'node:events';
import { Option } from 'commander';
import { chooseHosts } from '../../../base/kept-out/choices.ts';
import { startChangeFeed } from '../../../base/store/changes.ts';
import { plural } from '../../../base/system/text.ts';
import { HOST_NAMES, hostLabel } from '../../../contract/host-names.ts';
import type { ObserveResult, ObserverStatus } from '../../../contract/observer.ts';
import type { Input } from '../../../contract/operations.ts';
import { follow } from '../../../memory/observer/follow.ts';
import type { AddCommands, Cli } from '../cli.ts';
import { examples } from '../options.ts';
import { plain, relativeTime } from '../terminal.ts';
import { addTurnCommands } from './turns.ts';

const FORMS = ['once', 'start', 'stop', 'status'] as const;
const PAUSED = 'Mio is paused, so nothing is captured until it is resumed.';
const STOPPED = 'The observer is not running. "mio observe --start" starts it.';
const WAITING =
  'Mio waits for your choice, and reads nothing. "mio observe --start" reads every host, and "mio install HOST" one.';

type Flags = Input<'observer.once'> & Partial<Record<(typeof FORMS)[number], boolean>>;

const warningLine = ({ host, path, message }: ObserveResult['warnings'][number]) =>
  plain(`${hostLabel(host)}: ${path}: ${message}`);

function describePass({ files, lines, turns, paused, warnings }: ObserveResult): string {
  const read = `Read ${plural(lines, 'new line')} in ${plural(files, 'transcript')}, and stored ${plural(turns, 'turn')}.`;
  return [paused ? PAUSED : files === 0 ? 'Nothing new.' : read, ...warnings.map(warningLine)].join('\n');
}

function describeStatus(cli: Cli, { running, pid, paused, waiting, progress, hosts }: ObserverStatus): string {
  const seen = hosts.filter(({ transcripts, turns, excluded }) => transcripts > 0 || turns > 0 || excluded);
  const rows = seen.map(({ host, transcripts, turns, lastTurnAt, chosen, excluded }) => [
    hostLabel(host) + (excluded || !chosen ? ' (off)' : ''),
    transcripts,
    turns,
    lastTurnAt && relativeTime(lastTurnAt, cli.mio.machine.now()),
  ]);
  return [
    waiting ? WAITING : running ? `The observer is running (pid ${pid}).` : STOPPED,
    paused && PAUSED,
    progress && `Reading history: ${Math.floor((100 * progress.done) / progress.total)}%.`,
    rows.length > 0 && `\n${cli.terminal.table(['HOST', 'TRANSCRIPTS', 'TURNS', 'LAST TURN'], rows)}`,
    ...hosts.flatMap(({ host, warnings }) => warnings.map((warning) => warningLine({ host, ...warning }))),
  ]
    .filter(Boolean)
    .join('\n');
}

/** Until Ctrl-C. Harmless beside a runtime that observes too. */
async function observeInForeground(cli: Cli): Promise<void> {
  const { mio, terminal, interrupted } = cli;
  chooseHosts(mio, HOST_NAMES);
  const changes = startChangeFeed(mio.store, mio.log);
  const began = mio.machine.now();
  let shown = new Set<string>();
  changes.subscribe((topics) => {
    if (!topics.includes('turns') || cli.json()) return;
    const ended = mio.store.all<{ id: string; host: string; outcome: string; title: string }>(
      `SELECT id, host, outcome, title FROM (SELECT * FROM turns ORDER BY started_at DESC LIMIT 200)
       WHERE ended_at >= ? ORDER BY ended_at`,
      began,
    );
    for (const { host, outcome, title } of ended.filter(({ id }) => !shown.has(id))) {
      terminal.line(plain(`${hostLabel(host)}  ${outcome}  ${title}`));
    }
    shown = new Set(ended.map(({ id }) => id));
  });
  const following = follow(mio, changes, {
    onProgress: (progress) =>
      terminal.progress(progress ? { message: 'Reading history', ...progress } : { message: '' }),
  });
  terminal.note((await cli.invoke('settings.get', {})).paused ? PAUSED : 'Following transcripts. Ctrl-C stops.');
  if (!interrupted.aborted) await once(interrupted, 'abort');
  await following.stop();
  changes.dispose();
  cli.print({ running: false, pid: null }, () => 'Stopped.');
}

export const addObserverCommands: AddCommands = (program, cli) => {
  const form = (name: (typeof FORMS)[number], description: string) =>
    new Option(`--${name}`, description).conflicts(FORMS.filter((other) => other !== name));

  program
    .command('observe')
    .description("learn from your agents' transcripts; with no option, in the foreground")
    .addOption(form('once', 'read everything new, then end'))
    .addOption(form('start', 'follow transcripts in the background'))
    .addOption(form('stop', 'stop following them until --start; jobs and watches go on'))
    .addOption(form('status', 'say what is being observed, with any warnings'))
    .addOption(
      new Option('--host <host>', 'read once, and only this host')
        .implies({ once: true })
        .conflicts(['start', 'stop', 'status']),
    )
    .addOption(
      new Option('--rescan', 'read once, from the start of every transcript')
        .implies({ once: true })
        .conflicts(['start', 'stop', 'status']),
    )
    .addHelpText('after', examples('mio observe --once', 'mio observe --start', 'mio observe --rescan --host codex'))
    .action(async ({ once, start, stop, status, host, rescan }: Flags) => {
      if (once) cli.print(await cli.invoke('observer.once', { host, rescan }), describePass);
      else if (status) cli.print(await cli.invoke('observer.status', {}), (state) => describeStatus(cli, state));
      else if (start) {
        cli.print(await cli.invoke('observer.start', {}), ({ started, pid }) =>
          started ? `Started observing (pid ${pid}).` : `Already observing (pid ${pid}).`,
        );
      } else if (stop) {
        cli.print(await cli.invoke('observer.stop', {}), () => 'Observing is off until "mio observe --start".');
      } else await observeInForeground(cli);
    });

  addTurnCommands(program, cli);
};
