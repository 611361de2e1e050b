/** One program call of a shell line. */
export interface SimpleCommand {
  /** Lower case, without its folder or `.exe`. */
  program: string;
  args: string[];
  /** The program whose output it reads. */
  pipedFrom?: string;
}

const TOKEN = /(?:[^\s'"`;&|()\\]|\\.?|'[^']*'|"(?:[^"\\]|\\.)*")+|\|\||&&|[;&|\n()`]/g;
const SEPARATOR = /^(?:\|\||&&|[;&|\n()`])$/;
/** Words that only lead up to the real program, in a shell or in a sentence such as "run rm -rf build". */
const LEAD_IN =
  /^(?:\w+=.*|sudo|doas|env|time|timeout|nice|nohup|exec|command|xargs|npx|bunx|then|do|else|run|execute|[${!]|-.*|\d+[smh]?)$/i;
const TAKES_VALUE = /^-[ugI]$/;
const RUNS_TEXT = /^(?:(?:ba|z|da|k|fi)?sh|eval|ssh|pwsh|powershell|cmd|docker|kubectl)$/;
/** Programs whose arguments are only text, whatever they mention. */
export const ONLY_MENTIONS = /^(?:echo|printf|grep|rg|ag|cat|man|git|gh)$/;
const MAX_DEPTH = 3;

function unquote(word: string): string {
  return word.replace(/'([^']*)'|"((?:[^"\\]|\\.)*)"/g, '$1$2');
}

function toCommand(words: string[], pipedFrom: string | undefined): SimpleCommand | undefined {
  const start = words.findIndex((word, at) => !LEAD_IN.test(word) && !TAKES_VALUE.test(words[at - 1] ?? ''));
  if (start < 0) return undefined;
  const program = (words[start] ?? '').replace(/^.*[\\/]|\.exe$/gi, '').toLowerCase();
  return { program, args: words.slice(start + 1), pipedFrom };
}

/** Reads enough of the shell's grammar to tell a command from a quoted mention of one. Never throws. */
export function simpleCommands(line: string, depth = 0): SimpleCommand[] {
  const commands: SimpleCommand[] = [];
  let words: string[] = [];
  let pipedFrom: string | undefined;
  for (const token of [...(line.replace(/\\\r?\n/g, ' ').match(TOKEN) ?? []), ';']) {
    if (!SEPARATOR.test(token)) {
      words.push(unquote(token));
      continue;
    }
    const command = toCommand(words, pipedFrom);
    if (command) commands.push(command);
    // As in "uv run ..." and "I am about to run ...".
    const run = command && !ONLY_MENTIONS.test(command.program) ? command.args.indexOf('run') : -1;
    const inner = run >= 0 && toCommand(command?.args.slice(run) ?? [], undefined);
    if (inner && !/^(?:p?npm|yarn|bun)$/.test(command?.program ?? '')) commands.push(inner);
    if (command && depth < MAX_DEPTH && RUNS_TEXT.test(command.program)) {
      const scripts = command.args.filter((arg) => /\s/.test(arg));
      commands.push(...scripts.flatMap((script) => simpleCommands(script, depth + 1)));
    }
    // The start of a pipeline is what matters: `curl | tee | sh` still runs a download.
    pipedFrom = token === '|' ? (pipedFrom ?? command?.program) : undefined;
    words = [];
  }
  return commands;
}
