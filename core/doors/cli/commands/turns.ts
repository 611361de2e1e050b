import { Option } from 'commander';
import { hostLabel } from '../../../contract/host-names.ts';
import type { Input, Output } from '../../../contract/operations.ts';
import { fullText } from '../../../contract/passages.ts';
import { OUTCOMES, type Outcome, type Turn, VERIFICATIONS, type Verification } from '../../../contract/turns.ts';
import { namedOwner } from '../../../supervision/sessions/choose.ts';
import type { AddCommands, Cli } from '../cli.ts';
import { examples, toNumber } from '../options.ts';
import { type Cell, plain, relativeTime, type Style } from '../terminal.ts';
import { failureMark, productLines } from '../turn-products.ts';

const STYLES: Record<Outcome | Verification, Style> = {
  success: 'green',
  failure: 'red',
  aborted: 'yellow',
  unfinished: 'dim',
  passed: 'green',
  failed: 'red',
  stale: 'yellow',
  unchecked: 'dim',
};

const styled = (word: Outcome | Verification): Cell => ({ text: word, style: STYLES[word] });

/** Names the project only where several can appear. */
function listing<Item extends { project: string | null }>(
  cli: Cli,
  { items, total, noun }: { items: Item[]; total: number; noun: string },
  headings: string[],
  cells: (item: Item) => Cell[],
): string {
  const { all } = cli.scope();
  if (items.length === 0) {
    return `No ${noun}${all ? '' : ' here; --all looks in every project'}. "mio observe --once" reads your agents' history.`;
  }
  const table = cli.terminal.table(
    all ? headings.toSpliced(-1, 0, 'PROJECT') : headings,
    items.map((item) => (all ? cells(item).toSpliced(-1, 0, item.project) : cells(item))),
  );
  if (total > items.length) cli.terminal.note(`The latest ${items.length} of ${total} ${noun}; --limit shows more.`);
  return table;
}

function describeTurn({ terminal }: Cli, turn: Turn): string {
  const steps = turn.steps.map((step) => {
    if (step.type === 'edit') return `  edited ${step.path}`;
    if (step.type === 'tool-error') return `  ${step.tool} failed: ${step.error.split('\n', 1)[0]}`;
    return `  $ ${step.command.split('\n', 1)[0]}${failureMark(step)}`;
  });
  const marks = [turn.agentId ? 'sub-agent' : turn.origin !== 'user' && turn.origin, turn.undone && 'undone'];
  const verdicts = [turn.outcome, turn.verification].map((word) => terminal.style(STYLES[word], word));
  return [
    `${terminal.style('dim', [turn.id, turn.startedAt, ...marks].filter(Boolean).join('  '))}  ${verdicts.join(', ')}`,
    terminal.style('bold', plain(turn.prompt || (turn.origin === 'wake' ? '(woken)' : ''))),
    ...turn.passages
      .filter(({ kind }) => kind === 'reply' || kind === 'feedback')
      .map((passage) => terminal.style('bold', plain(fullText(passage)))),
    ...steps.map(plain),
    ...productLines(turn).map((line) => plain(`  ${line}`)),
    plain(turn.answer),
  ]
    .filter(Boolean)
    .join('\n');
}

function describeSession(cli: Cli, { session, turns }: Output<'sessions.get'>): string {
  const heading = cli.terminal.fields({
    Session: session.id,
    Title: session.title,
    Host: hostLabel(session.host),
    Project: session.project,
    Branch: session.branch,
    Tokens: `${session.tokens.input.toLocaleString('en')} in, ${session.tokens.output.toLocaleString('en')} out`,
  });
  return [heading, ...turns.map((turn) => describeTurn(cli, turn))].join('\n\n');
}

export const addTurnCommands: AddCommands = (program, cli) => {
  const ago = (time: string) => relativeTime(time, cli.mio.machine.now());

  program
    .command('turns')
    .description('list what your agents were asked and how it went, newest first')
    .option('--host <host>', 'only this host')
    .option('--session <id>', 'only this session')
    .addOption(new Option('--outcome <outcome>', 'how it ended').choices(OUTCOMES))
    .addOption(new Option('--verification <result>', 'what its checks proved').choices(VERIFICATIONS))
    .option('--limit <n>', 'how many (default: 50)', toNumber)
    .addHelpText('after', examples('mio turns', 'mio turns --all --host codex --verification failed'))
    .action(async ({ session, host, outcome, verification, limit }: Input<'turns.list'> & { session?: string }) => {
      const input = {
        ...cli.scope(),
        sessionId: session && namedOwner(cli.mio, session),
        host,
        outcome,
        verification,
        limit,
      };
      cli.print(await cli.invoke('turns.list', input), ({ turns, total }) =>
        listing(
          cli,
          { items: turns, total, noun: 'turns' },
          ['ID', 'WHEN', 'HOST', 'OUTCOME', 'CHECKS', 'TITLE'],
          (turn) => [
            turn.id,
            ago(turn.startedAt),
            turn.host,
            styled(turn.outcome),
            styled(turn.verification),
            turn.title,
          ],
        ),
      );
    });

  program
    .command('sessions [id]')
    .description('list sessions, or show one with its turns')
    .option('--since <when>', 'only those active since a date, or an age such as 7d')
    .option('--branch <name>', 'only those with a turn on this branch')
    .option('--host <host>', 'only this host')
    .option('--limit <n>', 'how many (default: 50)', toNumber)
    .addHelpText('after', examples('mio sessions --all', 'mio sessions 944f355c'))
    .action(async (id: string | undefined, filter: Input<'sessions.list'>) => {
      if (id) return cli.print(await cli.invoke('sessions.get', { id }), (found) => describeSession(cli, found));
      cli.print(await cli.invoke('sessions.list', { ...cli.scope(), ...filter }), ({ sessions, total }) =>
        listing(
          cli,
          { items: sessions, total, noun: 'sessions' },
          ['ID', 'ACTIVE', 'HOST', 'TURNS', 'BRANCH', 'TITLE'],
          (session) => [
            session.id,
            ago(session.lastActiveAt),
            session.host,
            session.turns,
            session.branch,
            session.title,
          ],
        ),
      );
    });
};
