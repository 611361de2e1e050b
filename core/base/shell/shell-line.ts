/** One simple command of a shell line, with the operator that follows it: `&&`, `||`, `|`, `&`, `;` or nothing. */
export interface ShellCommand {
  words: string[];
  next: string;
}

// Every alternative consumes what it scans, so the time is linear. An unclosed quote runs to the end.
const TOKEN =
  /(?<skip>[ \t\r]+|\\\r?\n|#[^\n]*|[()]|\d?[<>]&[\d-]?)|<<-?[ \t]?["']?(?<heredoc>\w+)["']?|(?<redirect>[&\d]?[<>]+)|(?<operator>&&|\|\||\|&?|[&;\n])|(?<word>(?:[^\s&|;()<>"'\\]+|\\.?|"(?:[^"\\]+|\\.?)*"?|'[^']*'?)+)|\s/gsy;

/** The script of `bash -c SCRIPT` ends the way that command does. */
function unwrapped(command: ShellCommand): ShellCommand[] {
  const [program = '', option = '', script = ''] = command.words;
  if (!/(?:^|\/)(?:ba|z)?sh$/.test(program) || !/^-l?c$/.test(option)) return [command];
  const inner = simpleCommands(script);
  return inner.map((one) => (one === inner.at(-1) && one.next !== '&' ? { ...one, next: command.next } : one));
}

/** Enough of a shell's grammar to tell which programs a line runs, and whose exit code it ends with. */
export function splitShellLine(line: string): ShellCommand[] {
  return simpleCommands(line).flatMap(unwrapped);
}

function simpleCommands(line: string): ShellCommand[] {
  const commands: ShellCommand[] = [];
  let words: string[] = [];
  let heredocEnd: string | undefined;
  let isTarget = false;
  TOKEN.lastIndex = 0;
  for (let token = TOKEN.exec(line); token; token = TOKEN.exec(line)) {
    const { heredoc, redirect, operator, word } = token.groups ?? {};
    if (heredoc) heredocEnd = heredoc;
    else if (redirect) isTarget = true;
    else if (word && isTarget) isTarget = false;
    else if (word) words.push(word.replace(/^(["'])(.*)\1$/s, '$2'));
    if (!operator) continue;
    if (words.length > 0) commands.push({ words, next: operator === '\n' ? ';' : operator.replace('|&', '|') });
    words = [];
    if (operator === '\n' && heredocEnd) {
      const end = new RegExp(`^\\t*${heredocEnd}$`, 'gm');
      end.lastIndex = TOKEN.lastIndex;
      TOKEN.lastIndex = end.test(line) ? end.lastIndex : line.length;
      heredocEnd = undefined;
    }
  }
  if (words.length > 0) commands.push({ words, next: '' });
  return commands;
}
