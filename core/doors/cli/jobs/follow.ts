import { constants } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { invoker } from '../../../base/operations/request.ts';
import { wasStoppedOnPurpose } from '../../../base/socket/stopped.ts';
import { plural } from '../../../base/system/text.ts';
import { MioError } from '../../../contract/errors.ts';
import type { Job, LogPage } from '../../../contract/jobs.ts';
import type { Input } from '../../../contract/operations.ts';
import { jobFiles } from '../../../supervision/jobs/files.ts';
import { followBytes } from '../../../supervision/jobs/output/read.ts';
import { moveReader } from '../../../supervision/jobs/output/reader.ts';
import type { Cli } from '../cli.ts';

const STREAM_POLL_MS = 25;
export const PAGE_LINES = 10_000;
export const WAIT_SECONDS = 30;

/** A command that is told to stop by Ctrl-C may take its time, as it could in a shell. */
const INTERRUPT_GRACE_SECONDS = 10;

/** As the `timeout` command has it. */
const EXIT_TIMED_OUT = 124;

/** A job outlives its runtime, so a call that was cut off is made again, which starts the next runtime. */
export async function acrossRuntimes<Result>(cli: Cli, call: () => Promise<Result>): Promise<Result> {
  for (let failures = 0; ; failures++) {
    const began = performance.now();
    try {
      return await call();
    } catch (error) {
      if (performance.now() - began > 1000) failures = 0;
      const isCutOff = error instanceof MioError && error.code === 'runtime_unavailable';
      if (!isCutOff || failures >= 3) throw error;
      if (wasStoppedOnPurpose(cli.mio.machine))
        cli.terminal.note('mio: starting the runtime again to follow this job.');
    }
  }
}

export function write(data: Buffer | string): Promise<unknown> {
  return new Promise((resolve) => process.stdout.write(data, resolve));
}

function noteDropped(cli: Cli, count: number): void {
  if (count > 0) cli.terminal.note(`mio: ${plural(count, 'line')} dropped to keep the log within its cap.`);
}

async function printPage(cli: Cli, { lines, dropped }: LogPage, since: number | undefined): Promise<void> {
  if (since !== undefined) noteDropped(cli, dropped - since);
  const shown = lines.map(({ text, matched }) => `${matched ? cli.terminal.style('bold', text) : text}\n`).join('');
  if (shown) await write(process.stdout.isTTY && shown.includes('\x1b') ? `${shown}\x1b[0m` : shown);
}

/** Prints page after page: to the log's present end, or with `follow` until the job or the user ends it. */
export async function printLog(cli: Cli, query: Input<'jobs.logs'>, follow: AbortSignal | undefined): Promise<void> {
  const invoke = invoker(cli.dispatch, { caller: cli.caller, signal: follow });
  let page = await invoke('jobs.logs', { ...query, limit: PAGE_LINES });
  await printPage(cli, page, query.tail === undefined ? query.since : undefined);
  const end = page.total;
  while (follow ? !follow.aborted && (page.live || page.next < page.total) : page.next < end) {
    const onward = {
      ...query,
      tail: undefined,
      since: page.next,
      limit: PAGE_LINES,
      waitSeconds: follow && WAIT_SECONDS,
    };
    page = await acrossRuntimes(cli, () => invoke('jobs.logs', onward));
    await printPage(cli, page, onward.since);
  }
  if (page.partial && !query.search) await write(`${page.partial}\n`);
}

async function streamBytes(cli: Cli, id: string, ended: AbortSignal, isReader: boolean): Promise<void> {
  const { folder } = jobFiles(cli.mio.machine, id);
  const read = followBytes(folder);
  for (let isLast = false; !isLast; await sleep(STREAM_POLL_MS, undefined, { signal: ended }).catch(() => {})) {
    isLast = ended.aborted;
    for (const { bytes, first, skipped } of read()) {
      noteDropped(cli, skipped);
      await write(bytes);
      if (isReader) moveReader(folder, first);
    }
  }
}

async function streamRedacted(cli: Cli, id: string, ended: AbortSignal, isReader: boolean): Promise<void> {
  for (let since = 0, isLast = false; !isLast; ) {
    const hadEnded = ended.aborted;
    const query = { id, since, limit: PAGE_LINES, waitSeconds: hadEnded ? 0 : 1 };
    const page = await acrossRuntimes(cli, () => cli.invoke('jobs.logs', query));
    await printPage(cli, page, since);
    since = page.next;
    if (isReader) moveReader(jobFiles(cli.mio.machine, id).folder, since + 1);
    isLast = (hadEnded || !page.live) && page.next >= page.total;
  }
}

/** Shows a job's output as it comes, passes on Ctrl-C, and returns the job once it has ended. */
export async function attend(
  cli: Cli,
  { id, existing }: Job & { existing: boolean },
  interrupted: AbortSignal,
): Promise<Job> {
  const ended = new AbortController();
  const leave = new AbortController();
  const invoke = invoker(cli.dispatch, { caller: cli.caller, signal: leave.signal });
  let stopping: Promise<unknown> | undefined;
  function interrupt(): void {
    // A job that was running already is somebody else's to stop.
    if (existing) return void leave.abort();
    const stop = { id, signal: 'SIGINT', graceSeconds: INTERRUPT_GRACE_SECONDS } as const;
    stopping ??= acrossRuntimes(cli, () => cli.invoke('jobs.stop', stop)).catch(() => leave.abort());
  }
  if (interrupted.aborted) interrupt();
  interrupted.addEventListener('abort', interrupt);
  // Closing the terminal, or the pipe of `mio run ... | head`, ends a foreground command too.
  process.once('SIGHUP', interrupt);
  process.stdout.removeAllListeners('error').on('error', interrupt);
  const stream = cli.caller.host === undefined ? streamBytes : streamRedacted;
  const [job] = await Promise.all([
    acrossRuntimes(cli, () => invoke('jobs.wait', { id })).finally(() => ended.abort()),
    cli.json() || stream(cli, id, ended.signal, !existing),
  ]);
  interrupted.removeEventListener('abort', interrupt);
  await stopping;
  return job;
}

/** What a shell would have given. */
export function exitCodeOf({ status, exitCode, signal }: Job): number {
  if (status === 'timed-out') return EXIT_TIMED_OUT;
  const number = Object.entries(constants.signals).find(([name]) => name === signal)?.[1];
  return exitCode ?? (number === undefined ? 1 : 128 + number);
}
