// What a command's text tells of how it will treat pipes.
import { ALL_HOSTS } from '../../agents/hosts/registry.ts';
import { readShell, type SimpleCommand } from '../../base/shell/shell.ts';
import { commandText } from './command-line.ts';
import type { Recipe } from './files.ts';
import { isLongRunning } from './long-running.ts';

/** Programs that take a piped input for their data, and would wait for its end for good. */
const READS_TO_THE_END = /^(?:rg|ag|ack|[ef]?grep|cat|wc|sort|jq|xargs|tee|llm)$/;

/** An agent adds what is piped to it to its prompt. */
const isAgent = (program: string) =>
  ALL_HOSTS.some(({ command, terminal }) => terminal && program === (terminal.program ?? command));

const FILE_READER = /^(?:[ef]?grep|cat|wc|sort|jq)$/;

function takesInputAsData({ program, args, pipedFrom, input }: SimpleCommand): boolean {
  if (pipedFrom.length > 0 || input !== undefined) return false;
  if (!READS_TO_THE_END.test(program)) return isAgent(program);
  const operands = args.filter((word) => !word.startsWith('-')).length;
  const needed = /grep|jq/.test(program) ? 2 : 1;
  return !FILE_READER.test(program) || operands < needed;
}

/** A background job's input stays open, unless that would make it hang with nothing to ask. */
export function backgroundInput(recipe: Recipe): 'open' | 'ignore' {
  const command = commandText(recipe);
  return readShell(command).commands.some(takesInputAsData) && !isLongRunning(command) ? 'ignore' : 'open';
}

/** Filters that hold back their output when it goes to no terminal: the words that prevent it, and the cure. */
const BUFFERING: [program: RegExp, unbuffered: RegExp, cure: string][] = [
  [/^(?:[ef]?grep|rg)$/, /^(?:--line-buffered$|-[a-zA-Z]*[qmlc]|--(?:quiet|max-count))/, 'add --line-buffered to it'],
  [/^sed$/, /^(?:-[a-zA-Z]*[ul]|--unbuffered)/, 'add -u to it (-l on macOS)'],
  [/^[gm]?awk$/, /fflush|interactive/, 'call fflush() after its print'],
  [/^jq$/, /^--unbuffered$/, 'add --unbuffered to it'],
  [/^(?:cut|tr|uniq)$/, /(?!)/, 'put "stdbuf -oL" before it'],
  [/^(?:tail|sort)$/, /^\+|^-n\+/, 'leave it out, since it prints only when its input ends'],
];

function bufferingOf({ program, args, wrappers, pipedFrom }: SimpleCommand): string | undefined {
  const [, unbuffered, cure] = BUFFERING.find(([name]) => name.test(program)) ?? [];
  if (!unbuffered || pipedFrom.length === 0 || args.some((word) => unbuffered.test(word))) return undefined;
  if (wrappers.some(([wrapper]) => wrapper === 'stdbuf' || wrapper === 'unbuffer')) return undefined;
  return `${program} buffers its output in a pipeline, so lines will come late or never: ${cure}, or drop the filter and use match.`;
}

/** For a job that someone wants to hear from while it runs. */
export function bufferingHint(command: string, isListenedTo: boolean): string | undefined {
  if (!command.includes('|') || !(isListenedTo || isLongRunning(command))) return undefined;
  return readShell(command).commands.map(bufferingOf).find(Boolean);
}
