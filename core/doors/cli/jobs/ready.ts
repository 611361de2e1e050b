import { invoker } from '../../../base/operations/request.ts';
import type { Job, StartedJob } from '../../../contract/jobs.ts';
import { worded } from '../../../contract/message.ts';
import type { Started } from '../../../contract/stacks.ts';
import { acknowledgeFailure, cameUp, startFailure } from '../../../supervision/jobs/health/report.ts';
import type { Cli } from '../cli.ts';
import { failedWith } from '../failed-with.ts';
import { type Cell, plain } from '../terminal.ts';
import { acrossRuntimes } from './follow.ts';

function describeFailure({ message, lines }: Started['failures'][number]): string {
  return [message, ...lines.map((line) => `  ${line}`)].join('\n');
}

export async function awaitReady(cli: Cli, { id, existing }: StartedJob): Promise<void> {
  const invoke = invoker(cli.dispatch, { caller: cli.caller, signal: cli.interrupted });
  const job = { ...(await acrossRuntimes(cli, () => invoke('jobs.ready', { id }))), existing };
  const failure = cameUp(job)
    ? undefined
    : describeFailure(worded<Started['failures'][number]>(await startFailure(cli, job)));
  if (failure) acknowledgeFailure(cli, job);
  cli.print(failedWith(job, 'spawn_failed', failure), () =>
    plain(failure ?? `${job.name} (${id}) is ready${job.url ? ` at ${job.url}` : '.'}`),
  );
}

function stateCell({ status, health, exitCode, signal }: Job): Cell {
  if (status === 'running') {
    return {
      text: health ?? status,
      style: health === 'unhealthy' ? 'red' : health === 'starting' ? 'yellow' : 'green',
    };
  }
  if (status === 'exited' && exitCode === 0) return { text: 'done', style: 'dim' };
  return { text: status === 'exited' ? `exited ${signal ?? exitCode}` : status, style: 'red' };
}

/** The jobs with their URLs, and then on stderr why any failed. */
export function printStarted(cli: Cli, started: Started, whenEmpty: string): void {
  const { jobs, failures, waiting } = started;
  const problems = failures.map(describeFailure);
  if (waiting.length > 0) problems.push(`Not ready: ${waiting.join(', ')}.`);
  const problem = problems.join('\n') || undefined;
  const rows = jobs.map((job) => [job.name, stateCell(job), job.id, job.status === 'running' ? job.url : null]);
  cli.print(failedWith(started, 'spawn_failed', problem), () => {
    if (rows.length > 0) return cli.terminal.table(['NAME', 'STATE', 'JOB', 'URL'], rows);
    return problem ? '' : whenEmpty;
  });
  if (problem && !cli.json()) cli.terminal.note(`mio: ${plain(problem)}`);
}
