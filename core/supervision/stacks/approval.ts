import { hash } from 'node:crypto';
import { dirname, relative } from 'node:path';
import type { StackProcess } from '../../contract/stacks.ts';
import type { CommandToRun } from '../approvals/audit.ts';

/** Variables that decide which code a command runs, and so are part of the command. */
const LOADS_CODE =
  /^(?:PATH|PATHEXT|COMSPEC|SHELL|ENV|BASH_ENV|SHELLOPTS|PS4|HOME|ZDOTDIR|NODE_(?:OPTIONS|PATH)|(?:LD|DYLD)_\w+|PYTHON(?:PATH|HOME|STARTUP)|RUBY(?:OPT|LIB)|PERL5(?:OPT|LIB)|_?JAVA_(?:TOOL_)?OPTIONS|GIT_SSH(?:_COMMAND)?|npm_config_(?:script_shell|node_options))$/i;

export const digestOf = (value: StackProcess | StackProcess[]): string => hash('sha256', JSON.stringify(value));

function describe({ name, command, cwd, variables }: StackProcess, root: string, withValues: boolean): string {
  const names = Object.keys(variables);
  const spelledOut = withValues ? names.filter((variable) => LOADS_CODE.test(variable)) : [];
  const plain = names.filter((variable) => !spelledOut.includes(variable));
  const heading = [name, cwd !== root && `in ${relative(root, cwd)}`, plain.length > 0 && `with ${plain.join(' ')}`];
  const loaders = spelledOut.map((each) => `${each}=${variables[each]}`);
  return [`# ${heading.filter(Boolean).join(', ')}`, ...loaders, command].join('\n');
}

/**
 * One question for several processes. Each command has its own lines, for deny patterns. Other variables are only named,
 * as all are in the log, but the digest makes any change to them a new question.
 */
export function asOneCommand(file: string, processes: StackProcess[]): CommandToRun {
  const cwd = dirname(file);
  const shown = processes.map((process) => describe(process, cwd, true)).join('\n');
  const logged = processes.map((process) => describe(process, cwd, false)).join('\n');
  return { command: `# ${digestOf(processes)} ${shown}`, shown, logged, cwd, purpose: 'stack' };
}
