import { hostLabel } from '../../../contract/host-names.ts';
import type { Board, Goal, Handoff, LiveSession, Loop, SessionState } from '../../../contract/wakes.ts';
import type { AddCommands, Cli } from '../cli.ts';
import { examples } from '../options.ts';
import { type Cell, relativeTime, type Style } from '../terminal.ts';

const STATE_STYLES: Record<SessionState, Style> = { working: 'green', waiting: 'yellow', idle: 'dim', gone: 'dim' };

/** Codex's and OpenCode's ids begin with a time, so eight characters would not tell two apart. */
export const shortSession = (id: string | null): string | null => id?.slice(0, 13) ?? null;

export function loopTable({ terminal, mio }: Cli, loops: Loop[]): string {
  return terminal.table(
    ['LOOP', 'SESSION', 'EVERY', 'RUNS', 'SKIPPED', 'STATUS', 'PROMPT'],
    loops.map((loop) => [
      loop.id,
      shortSession(loop.sessionId),
      loop.intervalSeconds % 60 === 0 ? `${loop.intervalSeconds / 60} min` : `${loop.intervalSeconds} s`,
      `${loop.runs}/${loop.maxRuns}`,
      loop.skipped,
      loop.nextAt ? `next ${relativeTime(loop.nextAt, mio.machine.now())}` : loop.status,
      loop.reason ? `(${loop.reason}) ${loop.prompt}` : loop.prompt,
    ]),
  );
}

export function goalTable({ terminal }: Cli, goals: Goal[]): string {
  return terminal.table(
    ['GOAL', 'SESSION', 'TURNS', 'STATUS', 'OBJECTIVE'],
    goals.map((goal) => [
      goal.id,
      shortSession(goal.sessionId),
      `${goal.turns}/${goal.maxTurns}`,
      goal.status,
      goal.reason ? `${goal.objective} (${goal.reason})` : goal.objective,
    ]),
  );
}

export function handoffTable({ terminal, mio }: Cli, handoffs: Handoff[]): string {
  return terminal.table(
    ['HANDOFF', 'FROM', 'TO', 'STATUS', 'MADE'],
    handoffs.map(({ id, fromHost, fromSessionId, toHost, status, createdAt }) => [
      id,
      `${hostLabel(fromHost)} ${shortSession(fromSessionId)}`,
      hostLabel(toHost),
      status,
      relativeTime(createdAt, mio.machine.now()),
    ]),
  );
}

function stateCell({ state, wakeable, unheard }: LiveSession): Cell {
  if (state === 'idle' && !wakeable) return { text: 'idle, cannot be woken', style: unheard > 0 ? 'yellow' : 'dim' };
  return { text: state === 'waiting' ? 'waiting for you' : state, style: STATE_STYLES[state] };
}

function describeBoard(cli: Cli, board: Board): string {
  const table = (headings: string[], rows: Cell[][]) => rows.length > 0 && cli.terminal.table(headings, rows);
  const sections = [
    table(
      ['SESSION', 'AGENT', 'STATE', 'SINCE', 'BRANCH', 'WORKTREE', 'TASK'],
      board.sessions.map((session) => [
        shortSession(session.sessionId),
        hostLabel(session.host),
        stateCell(session),
        relativeTime(session.since, cli.mio.machine.now()),
        session.branch,
        session.worktree?.replace(cli.mio.machine.home, '~'),
        session.title,
      ]),
    ),
    table(
      ['JOB', 'NAME', 'PORTS', 'SESSION', 'COMMAND'],
      board.jobs.map((job) => [
        job.id,
        job.name,
        job.ports?.join(',') || null,
        shortSession(job.sessionId),
        job.command,
      ]),
    ),
    table(
      ['WATCH', 'STATE', 'HEALTH', 'SESSION', 'NAME'],
      board.watches.map(({ id, lifecycle, taskState, health, sessionId, name }) => [
        id,
        lifecycle === 'active' ? taskState : lifecycle,
        health,
        shortSession(sessionId),
        name,
      ]),
    ),
    table(
      ['EDITED BY', 'WHERE', 'FILE'],
      board.sharedFiles.map(({ sessionIds, sameWorktree, path }) => [
        sessionIds.map(shortSession).join(', '),
        sameWorktree ? { text: 'same worktree', style: 'red' } : 'separate worktrees',
        path,
      ]),
    ),
    board.loops.length > 0 && loopTable(cli, board.loops),
    board.goals.length > 0 && goalTable(cli, board.goals),
    board.handoffs.length > 0 && handoffTable(cli, board.handoffs),
  ];
  return sections.filter(Boolean).join('\n\n') || 'No live sessions, jobs or watches.';
}

export const addBoardCommand: AddCommands = (program, cli) => {
  program
    .command('board')
    .description('show live agent sessions, their jobs and watches, and files that two are editing')
    .addHelpText('after', examples('mio board', 'mio board --all --json'))
    .action(async () => cli.print(await cli.invoke('board.get', cli.scope()), (board) => describeBoard(cli, board)));
};
