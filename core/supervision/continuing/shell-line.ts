import { shellWord } from '../../agents/adapter/launcher-scripts.ts';
import type { Continuation } from '../../contract/continuation.ts';

type Run = Pick<Continuation, 'command' | 'cwd' | 'env'>;

function forPowerShell({ command, cwd, env }: Run): string {
  const quoted = (word: string) => `'${word.replace(/['‘’‚‛]/g, '$&$&')}'`;
  const variables = Object.entries(env).map(([name, value]) => `$env:${name} = ${value ? quoted(value) : '$null'}`);
  const words = command.map((word) => (/^[\w-]+$/.test(word) ? word : quoted(word)));
  return [`Set-Location -LiteralPath ${quoted(cwd)} -ErrorAction Stop`, ...variables, words.join(' ')].join('; ');
}

/** A line to paste into the user's shell. */
export function shellLine(platform: NodeJS.Platform, run: Run): string {
  if (platform === 'win32') return forPowerShell(run);
  const variables = Object.entries(run.env).flatMap(([name, value]) => (value ? `${name}=${value}` : ['-u', name]));
  const words = [...(variables.length > 0 ? ['env', ...variables] : []), ...run.command];
  return `cd ${shellWord(run.cwd)} && ${words.map(shellWord).join(' ')}`;
}
