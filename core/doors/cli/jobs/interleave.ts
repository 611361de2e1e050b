import stringWidth from 'string-width';
import { invoker } from '../../../base/operations/request.ts';
import type { Job, LogLine } from '../../../contract/jobs.ts';
import type { Cli } from '../cli.ts';
import { plain } from '../terminal.ts';
import { acrossRuntimes, PAGE_LINES, WAIT_SECONDS, write } from './follow.ts';

const COLOURS = ['cyan', 'magenta', 'green', 'yellow', 'blue'] as const;

type Source = Pick<Job, 'id' | 'name'>;
type Line = LogLine & { jobId: string; name: string };

interface Query {
  tail?: number | undefined;
  search?: string | undefined;
  ansi?: boolean | undefined;
}

const ofJob = ({ id, name }: Source, lines: LogLine[]): Line[] => lines.map((line) => ({ ...line, jobId: id, name }));

async function readToEnd(cli: Cli, job: Source, query: Query): Promise<{ lines: Line[]; next: number }> {
  const asked = { id: job.id, ...query, times: true, limit: PAGE_LINES };
  let page = await cli.invoke('jobs.logs', { ...asked, since: 0 });
  const pages = [page.lines];
  for (const end = page.total; page.next < end; pages.push(page.lines)) {
    page = await cli.invoke('jobs.logs', { ...asked, since: page.next });
  }
  return { lines: ofJob(job, pages.flat()), next: page.next };
}

/** The jobs' lines in the order in which Mio read them, and for each job the `since` that reads on. */
export async function readInterleaved(cli: Cli, jobs: Source[], query: Query) {
  const logs = await Promise.all(jobs.map((job) => readToEnd(cli, job, query)));
  const lines = logs.flatMap((log) => log.lines).sort((a, b) => Date.parse(a.at ?? '') - Date.parse(b.at ?? ''));
  return { lines, next: Object.fromEntries(jobs.map(({ id }, index) => [id, logs[index]?.next ?? 0])) };
}

function clockTime(at: string): string {
  const time = new Date(at);
  return `${time.toTimeString().slice(0, 8)}.${`${time.getMilliseconds()}`.padStart(3, '0')}`;
}

function linePrinter({ terminal }: Cli, jobs: Source[]): (lines: Line[]) => Promise<void> {
  const width = Math.max(...jobs.map(({ name }) => stringWidth(name)));
  const labels = new Map(
    jobs.map(({ id, name }, index) => {
      const label = `${plain(name)}${' '.repeat(width - stringWidth(name))} |`;
      return [id, terminal.style(COLOURS[index % COLOURS.length] ?? 'cyan', label)];
    }),
  );
  const shown = ({ at = '', jobId, text }: Line) =>
    `${terminal.style('dim', clockTime(at))} ${labels.get(jobId)} ${text}${text.includes('\x1b') ? '\x1b[0m' : ''}\n`;
  return async (lines) => {
    for (let from = 0; from < lines.length; from += PAGE_LINES) {
      await write(
        lines
          .slice(from, from + PAGE_LINES)
          .map(shown)
          .join(''),
      );
    }
  };
}

/** Prints to the logs' present end, or with `follow` until every job has ended or the user does. */
export async function printInterleaved(
  cli: Cli,
  jobs: Source[],
  query: Query,
  follow: AbortSignal | undefined,
): Promise<void> {
  const print = linePrinter(cli, jobs);
  const { lines, next } = await readInterleaved(cli, jobs, query);
  await print(lines);
  if (!follow) return;
  const invoke = invoker(cli.dispatch, { caller: cli.caller, signal: follow });
  const onward = { ...query, tail: undefined, times: true, limit: PAGE_LINES, waitSeconds: WAIT_SECONDS };
  async function followOne(job: Source): Promise<void> {
    for (let since = next[job.id], isOver = false; !isOver && !follow?.aborted; ) {
      const page = await acrossRuntimes(cli, () => invoke('jobs.logs', { ...onward, id: job.id, since }));
      await print(ofJob(job, page.lines));
      since = page.next;
      isOver = !page.live && page.next >= page.total;
    }
  }
  await Promise.all(jobs.map(followOne));
}
