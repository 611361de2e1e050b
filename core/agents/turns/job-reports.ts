import { contentText, type Fields, fields, integer, items, numberIn, parseFields, text } from './fields.ts';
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

const IN_BACKGROUND = /^Command [^\n]{0,80}background[^\n]{0,40}?\bID: (\w+)/;
const STARTED = /^(?:Started|Already running:|This keeps running[^:]*:) (.*) \((job_\w+), pid /m;
const EXITED = /^(.{1,200}) exited with code (\d+)/;
const MAX_REPLY = 200_000;

const linesOf = (lines: unknown) =>
  Array.isArray(lines) ? lines.map((line) => text(line) || text(fields(line).text)).join('\n') : '';
const exitCodeOf = ({ status, exitCode }: Fields) => (status === 'exited' ? integer(exitCode) : null);

/** The job's own lines in an event's text, without the heading or an earlier fix, which are Mio's. */
function printedIn(event: string): string {
  const [, ...lines] = event.split('\n');
  return lines.filter((line) => !/\bfix_[\da-f]{10}/.test(line)).join('\n');
}

function fromMio(reply: Fields): JobReport[] {
  const exits = items(reply.events).filter(({ type }) => type === 'exit');
  return [
    ...exits.map(({ sourceId, text: event, data }) => ({
      id: text(sourceId),
      name: EXITED.exec(text(event))?.[1] ?? '',
      exitCode: exitCodeOf(fields(data)),
      output: printedIn(text(event)),
    })),
    // A list also holds jobs of long ago and of other sessions, so its names are not taken.
    ...items(reply.jobs).map((job) => ({ id: text(job.id), name: '', exitCode: exitCodeOf(job), output: '' })),
    {
      id: text(reply.id),
      name: text(reply.name),
      exitCode: exitCodeOf(reply),
      output: linesOf(reply.lines) || text(reply.output),
    },
  ].filter(({ id }) => id.startsWith('job_'));
}

/** Some hosts keep a reply as the JSON of its content blocks. */
function parsedReply(output: string): Fields | undefined {
  return parseFields(output.startsWith('[') ? contentText(parseFields(`{"blocks":${output}}`)?.blocks) : output);
}

/** From the text of `mio wait`. */
function waitedFor(output: string): JobReport[] {
  const start = output.slice(0, MAX_REPLY).search(/^exit: /m);
  const event = start < 0 ? '' : output.slice(start + 'exit: '.length);
  const [, name, code] = EXITED.exec(event) ?? [];
  return name ? [{ id: '', name, exitCode: Number(code), output: printedIn(event) }] : [];
}

/** Reads Mio's replies, as JSON or as text, and those of a host's own background shell. */
export function jobReports(output: string): JobReport[] {
  const head = output.slice(0, 1000);
  const reply = /^\[?\{/.test(head) && output.length < MAX_REPLY ? parsedReply(output) : undefined;
  if (reply) return fromMio(reply);
  const task = IN_BACKGROUND.exec(head)?.[1];
  if (task) return [{ id: task, name: '', exitCode: null, output: '' }];
  const exitCode = numberIn(head, /^<exit_code>(-?\d+)</m);
  if (exitCode !== null) {
    const printed = ['output', 'stdout', 'stderr'].flatMap((name) => elementText(output, name) ?? []);
    return head.includes('<status>killed') ? [] : [{ id: '', name: '', exitCode, output: printed.join('\n') }];
  }
  const [, name = '', id] = STARTED.exec(head) ?? [];
  return [...(id ? [{ id, name, exitCode: null, output: '' }] : []), ...waitedFor(output)];
}
