const TOKEN = /(\d*(?:[<>]&|&>>?|[<>]+)\s*[^\s;&|()]*)|(&&|\|\||[;&|()\n])|((?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[^\s'"\\;&|()<>])+)/gs;
const QUOTING = /'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)/gs;

/** A rough reading of a shell command as simple commands. Good for recognising programs, never for running them. */
export function simpleCommands(command: string): string[][] {
  const commands: string[][] = [[]];
  for (const [, , operator, word] of command.matchAll(TOKEN)) {
    if (operator) commands.push([]);
    else if (word) commands.at(-1)?.push(word.replace(QUOTING, '$1$2$3'));
  }
  return commands.filter((words) => words.length > 0);
}
