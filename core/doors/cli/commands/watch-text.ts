import { plural } from '../../../base/system/text.ts';
import type { CreatedWatch, Watch, WatchDetails } from '../../../contract/watches.ts';
import type { Cli } from '../cli.ts';
import { type Cell, plain, relativeTime, type Style } from '../terminal.ts';

const STYLES: Record<string, Style> = {
  succeeded: 'green',
  failed: 'red',
  blind: 'red',
  degraded: 'yellow',
  blocked: 'yellow',
  stalled: 'yellow',
  deadline: 'yellow',
};

export function stateCell(text: string): Cell {
  const style = STYLES[text];
  return style ? { text, style } : text;
}

export function ago(cli: Cli, time: string | null): string | null {
  return time && relativeTime(time, cli.mio.machine.now());
}

export const describeState = ({ id, name, lifecycle, taskState, health, detail }: Watch): string =>
  plain(`${id} (${name}): ${lifecycle}, task ${taskState}, ${health}${detail ? `\n${detail}` : ''}`);

export const describeCreated =
  (cli: Cli) =>
  (watch: CreatedWatch): string => {
    const hint = watch.finishedAt ? '' : `\n${cli.terminal.style('dim', `"mio wait ${watch.id}" waits for it.`)}`;
    return `${watch.existing ? 'Already watching' : 'Watching'} as ${describeState(watch)}${hint}`;
  };

export const describeWatches =
  (cli: Cli) =>
  ({ watches, hidden }: { watches: Watch[]; hidden: number }): string => {
    const rows = watches.map(({ id, kind, lifecycle, taskState, health, deadlineAt, name }) => {
      return [id, kind, lifecycle, stateCell(taskState), stateCell(health), ago(cli, deadlineAt), name];
    });
    const headings = ['ID', 'KIND', 'LIFECYCLE', 'TASK', 'HEALTH', 'DEADLINE', 'NAME'];
    const table =
      rows.length > 0 ? cli.terminal.table(headings, rows) : 'No watches. "mio watch --help" shows how to start one.';
    return hidden > 0 ? `${table}\n--include-closed shows ${plural(hidden, 'closed watch', 'closed watches')}.` : table;
  };

export const describeDetails =
  (cli: Cli) =>
  (watch: WatchDetails): string => {
    const { terminal } = cli;
    const seconds = (value: number | null) => value && `${value} s`;
    const fields = terminal.fields({
      Watch: `${watch.id} (${watch.name}), control revision ${watch.controlRevision}`,
      File: watch.kind === 'file' ? watch.target : null,
      Command: watch.kind === 'check' ? `${watch.target} (in ${watch.cwd})` : null,
      Objective: watch.objective,
      Lifecycle: watch.lifecycle,
      Task: watch.taskState,
      Health: watch.health,
      Detail: watch.detail,
      Ok: watch.ok,
      Fail: watch.fail,
      'Fail codes': watch.failCodes.join(', ') || null,
      Interval: seconds(watch.intervalSeconds),
      Timeout: seconds(watch.timeoutSeconds),
      'Silence limit': seconds(watch.silenceSeconds),
      'Semantic mode': watch.semanticMode === 'off' ? null : watch.semanticMode,
      'Last output': ago(cli, watch.lastActivityAt),
      Deadline: ago(cli, watch.deadlineAt),
      Finished: ago(cli, watch.finishedAt),
      Expires: watch.finishedAt ? null : (ago(cli, watch.expiresAt) ?? 'never'),
    });
    const table = (headings: string[], rows: Cell[][]) => rows.length > 0 && terminal.table(headings, rows);
    const members = watch.members.map(({ id, taskState, name }) => [id, stateCell(taskState), name]);
    const findings = watch.findings.map(({ kind, timestamp, line }) => [kind, ago(cli, timestamp), line]);
    const episodes = watch.episodes.map(({ id, kind, state, text }) => [id, stateCell(kind), state, text]);
    return [
      fields,
      table(['MEMBER', 'TASK', 'NAME'], members),
      table(['FINDING', 'WHEN', 'LINE'], findings),
      table(['EPISODE', 'KIND', 'STATE', 'TEXT'], episodes),
      watch.output.length > 0 && `${terminal.style('dim', 'OUTPUT')}\n${plain(watch.output.join('\n'))}`,
    ]
      .filter(Boolean)
      .join('\n\n');
  };
