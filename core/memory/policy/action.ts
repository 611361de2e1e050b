import { readShell, type SimpleCommand } from '../../base/shell/shell.ts';

/** Programs whose arguments and input are only text, whatever they mention. */
const ONLY_MENTIONS =
  /^(?:echo|printf|[ef]?grep|rg|ag|ack|cat|tee|man|git|gh|glab|sed|jq|head|tail|wc|sort|uniq|less|more|diff|pbcopy|xclip|ls|chmod|cp|mv|mio|export|read|test|\[|:|)$/;
const SQL = /^\s*(?:select|insert|update|delete|drop|truncate|alter|create|with|begin)\b/i;
const MAX_RUNS = 3;

const quoted = (word: string) => `'${word.replaceAll("'", `'\\''`)}'`;

/** The command in a sentence such as "I am about to run rm -rf build", or after a launcher that Mio does not know. */
function announced({ program, args }: SimpleCommand, depth = 0): SimpleCommand[] {
  if (depth >= MAX_RUNS || ONLY_MENTIONS.test(program)) return [];
  const words = [program, ...args];
  const at = words.findIndex((word) => /^(?:run|execute)$/i.test(word));
  if (/^(?:p?npm|yarn|bun)$/.test(program)) {
    // `yarn prisma` runs the program of that name, and `yarn run` a script.
    return at > 0 || program === 'npm' ? [] : readShell(args.map(quoted).join(' ')).commands;
  }
  if (at < 0) return [];
  const rest = words.slice(at + 1);
  const { commands } = readShell(rest.length === 1 ? (rest[0] ?? '') : rest.map(quoted).join(' '));
  return commands.flatMap((command) => [command, ...announced(command, depth + 1)]);
}

/** All that a command is given to act on. A commit message or a search pattern is not. */
function textOf({ program, args, input = '' }: SimpleCommand): string[] {
  return ONLY_MENTIONS.test(program) ? [] : [[program, ...args].join(' '), input];
}

/** An action is a shell line, a statement of SQL or a sentence. Gives what it would run, and its words that count. */
export function readAction(action: string): { commands: SimpleCommand[]; texts: string[] } {
  const line = readShell(action);
  // A stray apostrophe or bracket must not hide what follows it.
  const loose = line.isWellFormed
    ? []
    : readShell(action.replace(/(?<=\w)'(?=\w)/g, '').replace(/[(){}]/g, '\n')).commands;
  const commands = [...line.commands, ...loose].flatMap((command) => [command, ...announced(command)]);
  const texts = SQL.test(action) ? [action] : commands.flatMap(textOf);
  if (!line.isWellFormed && !ONLY_MENTIONS.test(commands[0]?.program ?? '?')) texts.push(action);
  return { commands, texts: texts.filter(Boolean).map((text) => text.replace(/\s+/g, ' ').trim()) };
}
