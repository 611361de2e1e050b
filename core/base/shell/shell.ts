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
const MENTIONING = '(?:echo|printf|grep|rg|ag|cat|man|git|gh)';
const ONLY_MENTIONS = new RegExp(`^${MENTIONING}$`);
const MENTION = new RegExp(
  `(?<=^|[;&|\\n]) *${MENTIONING} (?:[^;&|>'"\\n]|'[^']*'|"(?:[^"\\\\]|\\\\.)*")*(?=$|[;&\\n]|\\|\\||\\| *(?:head|tail|wc|sort|less|grep)\\b)`,
  'g',
);
/** Programs that run the rest of their arguments somewhere else: after `--`, or after the host's or container's name. */
const RUNS_ELSEWHERE = /^(?:ssh|(?:docker|podman|kubectl|docker-compose) (?:\S+ )*?exec) /;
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

/** The command that this one runs, as in "uv run ...", "docker exec db ..." and "I am about to run ...". */
function innerCommand({ program, args }: SimpleCommand): SimpleCommand | undefined {
  if (ONLY_MENTIONS.test(program)) return undefined;
  const after = (word: string) => args.slice(args.indexOf(word) + 1);
  if (/^(?:p?npm|yarn|bun)$/.test(program))
    return args[0] === 'run' || program === 'npm' ? undefined : toCommand(after('dlx'), undefined);
  if (RUNS_ELSEWHERE.test(`${program} ${args.join(' ')}`)) {
    const rest = args.includes('--') ? after('--') : toCommand(after('exec'), undefined)?.args;
    return toCommand(rest ?? [], undefined);
  }
  return args.includes('run') ? toCommand(after('run'), undefined) : undefined;
}

/** Leaves out commit messages, search patterns and the like, unless they go on to a program or a file. */
export function withoutMentions(line: string): string {
  return line.replace(MENTION, '');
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
    const inner = command && innerCommand(command);
    if (inner) commands.push(inner);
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
