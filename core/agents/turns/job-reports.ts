import { type Fields, fields, integer, items, numberIn, parseFields, text } from './fields.ts';
import { elementText } from './markup.ts';

/** What a tool's result says of a command that runs apart from the call that started it. */
export interface JobReport {
  /** Empty where the result leaves it to the call. */
  id: string;
  /** A job of Mio's is named after its command, unless it was given a name. */
  name: string;
  /** Null while it runs, and when it was stopped. */
  exitCode: number | null;
  output: string;
}

const STARTED =
  /^Command (?:running in background|was \w+ backgrounded.*?|.* moved to the background.*?) (?:with |\()ID: (\w+)|^(?:Started|Already running:|This keeps running).* \((job_\w+), pid /m;
const EXITED = /^(?:exit: )?(.+) exited with code (\d+)/m;
const MAX_REPLY = 200_000;

const linesOf = (lines: unknown) =>
  Array.isArray(lines) ? lines.map((line) => text(line) || text(fields(line).text)).join('\n') : '';
const exitCodeOf = ({ status, exitCode }: Fields) => (status === 'exited' ? integer(exitCode) : null);

function fromMio(reply: Fields): JobReport[] {
  const exits = items(reply.events).filter(({ type }) => type === 'exit');
  return [
    ...exits.map(({ sourceId, text: heading, data }) => ({
      id: text(sourceId),
      name: EXITED.exec(text(heading))?.[1] ?? '',
      exitCode: exitCodeOf(fields(data)),
      output: linesOf(fields(data).lines),
    })),
    // A list also holds jobs of long ago and of other sessions, so its names are not taken.
    ...items(reply.jobs).map((job) => ({ id: text(job.id), name: '', exitCode: exitCodeOf(job), output: '' })),
    { id: text(reply.id), name: text(reply.name), exitCode: exitCodeOf(reply), output: linesOf(reply.lines) },
  ].filter(({ id }) => id.startsWith('job_'));
}

/** Reads Mio's replies, as JSON or as text, and those of a host's own background shell. */
export function jobReports(output: string): JobReport[] {
  const head = output.slice(0, 1000);
  const reply = head.startsWith('{') && output.length < MAX_REPLY ? parseFields(output) : undefined;
  if (reply) return fromMio(reply);
  const started = STARTED.exec(head);
  if (started) return [{ id: started[1] ?? started[2] ?? '', name: '', exitCode: null, output: '' }];
  const exitCode = numberIn(head, /^<exit_code>(-?\d+)</m);
  if (exitCode !== null) {
    const printed = ['output', 'stdout', 'stderr'].flatMap((name) => elementText(output, name) ?? []);
    return head.includes('<status>killed') ? [] : [{ id: '', name: '', exitCode, output: printed.join('\n') }];
  }
  const exited = head.includes('exit: ') ? EXITED.exec(head) : null;
  if (!exited) return [];
  const lines = output.slice(exited.index).split('\n').slice(1);
  const printed = lines.filter((line) => !/\bfix_[\da-f]{10}/.test(line)).join('\n');
  return [{ id: '', name: exited[1] ?? '', exitCode: Number(exited[2]), output: printed }];
}
