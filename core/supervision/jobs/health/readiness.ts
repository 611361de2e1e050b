import { matchLines } from '../../../base/matching/matcher.ts';
import type { Machine } from '../../../base/system/machine.ts';
import { clip } from '../../../base/system/text.ts';
import { isLocalUrl, type ReadyCheck } from '../../../contract/health.ts';
import { type Message, say } from '../../../contract/message.ts';
import { jobFiles } from '../files.ts';
import type { ProcessControl } from '../launch/control.ts';
import { readLog } from '../output/read.ts';
import type { Supervised } from '../supervised.ts';
import { probe, type Target } from './probes.ts';

const PAGE_LINES = 2000;

/** A first request can make a server compile the whole page. */
const PROBE_MS = 30_000;

/** One look at a starting job: what it still lacks, or the address that it serves. */
export type Finding = { lacks: Message } | { url: string | null };

export type Look = (signal: AbortSignal) => Promise<Finding>;

const urlOfPort = (port: number | undefined) => (port === undefined ? null : `http://localhost:${port}`);

export function targetOf({ port, url }: { port?: number | undefined; url?: string | undefined }): Target | undefined {
  if (url !== undefined) return { url };
  return port === undefined ? undefined : { port };
}

export const urlOf = (target: Target) => ('url' in target ? new URL(target.url).origin : urlOfPort(target.port));

function printedUrl(line: string): string | undefined {
  const url = /https?:\/\/[^\s"'<>(),]+/.exec(line)?.[0].replace(/\.$/, '');
  return url && isLocalUrl(url) ? url.replace(/\/\/(?:0\.0\.0\.0|\[::\])/, '//localhost') : undefined;
}

function lookAtTarget(target: Target): Look {
  return async (signal) => {
    const lacks = await probe(target, AbortSignal.any([signal, AbortSignal.timeout(PROBE_MS)]));
    if (lacks) return { lacks };
    return { url: urlOf(target) };
  };
}

function lookForLine(machine: Machine, job: Supervised, pattern: string): Look {
  const { folder } = jobFiles(machine, job.row.id);
  const shown = `/${clip(pattern, 200)}/`;
  let since = job.row.first_line - 1;
  let ranAway = false;
  return async (signal) => {
    while (!ranAway && !signal.aborted) {
      const page = await readLog(folder, { since, limit: PAGE_LINES });
      const texts = [...page.raw, ...(page.partial && page.next >= page.total ? [page.partial] : [])];
      if (texts.length === 0) break;
      const found = await matchLines(machine, pattern, `${texts.join('\n')}\n`, { keep: 1 });
      const [first] = found.lines;
      if (first) {
        const line = page.lines[first.index]?.text ?? page.partial ?? '';
        return { url: printedUrl(line) ?? urlOfPort(job.spec.stack?.port) };
      }
      ranAway = found.timedOut;
      since = page.next;
      if (since >= page.total) break;
    }
    return {
      lacks: ranAway ? say('the pattern {shown} takes too long', { shown }) : say('no line matches {shown}', { shown }),
    };
  };
}

function lookForAnyPort(control: ProcessControl, job: Supervised): Look {
  return async () => {
    const [ports = []] = await control.ports([job.tree]);
    return ports.length > 0 ? { url: urlOfPort(ports[0]) } : { lacks: say('it listens on no port') };
  };
}

/** How to tell that one run of the job is ready, and the least pause between two looks. Without one, only news is worth a look. */
export function readinessOf(
  machine: Machine,
  control: ProcessControl,
  job: Supervised,
  ready: ReadyCheck,
): { look: Look; pauseMs?: number } {
  const target = targetOf(ready);
  if (target) return { look: lookAtTarget(target), pauseMs: 10 };
  if (ready.line !== undefined) return { look: lookForLine(machine, job, ready.line) };
  if (ready.exit !== undefined) return { look: async () => ({ lacks: say('it has not finished') }) };
  // It lists every process.
  return { look: lookForAnyPort(control, job), pauseMs: 100 };
}
