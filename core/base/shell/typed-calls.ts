import { type Command, forEachChild, parse, type SyntaxNode } from 'unbash';

/** One program's call as it was typed: its words with their quotes, after the variables set for it. No redirections. */
export type Call = string[];

/** Enough to tell two lines apart, and too little to nest deeper than the stack. */
const MAX_LENGTH = 2000;
const SCAFFOLDING = /^(?:cd|pushd|popd|set|trap|true)$/;
const POWERSHELL_CALL = /^\s*& /;

function wordsOf(command: Command): Call {
  const words: Call = [];
  forEachChild(command, (child) => {
    if (child.type === 'Assignment' || child.type === 'Word') words.push(child.text);
  });
  return words;
}

function collect(node: SyntaxNode, calls: Call[]): void {
  if (node.type === 'Command') calls.push(wordsOf(node));
  if (node.type === 'DoubleQuoted' || node.type === 'HereDoc') return;
  if (node.type !== 'Pipeline') forEachChild(node, (child) => collect(child, calls));
  else if (node.commands[0]) collect(node.commands[0], calls);
}

/**
 * The calls of a line, for comparing it with another. Unlike `readShell`, this expands and unwraps nothing. Calls that
 * only read a pipe, fill in a text or change the folder are left out.
 */
export function callsIn(line: string): Call[] {
  const calls: Call[] = [];
  collect(parse(line.slice(0, MAX_LENGTH).replaceAll('\r\n', '\n').replace(POWERSHELL_CALL, '')), calls);
  return calls.filter(([program]) => program && !SCAFFOLDING.test(program));
}
