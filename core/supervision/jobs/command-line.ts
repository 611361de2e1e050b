import { redact } from '../../base/redaction/redact.ts';
import type { Env } from '../../base/system/machine.ts';
import { findProgram } from '../../base/system/programs.ts';
import { variable } from '../../base/system/windows.ts';
import { MioError } from '../../contract/errors.ts';
import { inField } from '../../contract/field-problems.ts';
import { say } from '../../contract/message.ts';
import type { Recipe } from './files.ts';

/** An argv as it would be typed in a POSIX shell. */
function quoteArgv(argv: readonly string[]): string {
  return argv
    .map((word) => (/^[\p{L}\p{N}_@%+=:,./-]+$/u.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`))
    .join(' ');
}

/** An argv as a command for the shell that `shellFor` picks. cmd.exe knows only double quotes. */
export function shellCommand(platform: NodeJS.Platform, argv: readonly string[]): string {
  if (platform !== 'win32') return quoteArgv(argv);
  // Programs take a backslash before a quote for an escape, and a doubled quote keeps cmd.exe inside the quotes.
  const quoted = (word: string) => `"${word.replace(/(\\+)(?="|$)/g, '$1$1').replaceAll('"', '""')}"`;
  return argv.map((word) => (/^[\p{L}\p{N}_@+=:,./\\-]+$/u.test(word) ? word : quoted(word))).join(' ');
}

/** Refuses a command that the shell would run only in part. */
export function checkShellCommand(platform: NodeJS.Platform, command: string): void {
  if (platform !== 'win32' || !command.trim().includes('\n')) return;
  throw new MioError(
    'invalid_input',
    inField('command', say('cmd.exe would run only its first line. Join the lines with &&.')),
  );
}

export function commandText({ argv, command }: Pick<Recipe, 'argv' | 'command'>): string {
  return command ?? quoteArgv(argv ?? []);
}

/** Quoting can hide a secret from the redactor, and so can splitting into words, so an argv is judged both ways. */
export function shownCommand({ argv, command }: Pick<Recipe, 'argv' | 'command'>): string {
  return redact(command ?? quoteArgv(argv?.map(redact) ?? []));
}

/** Agents write for bash, so it is preferred to a plainer `sh`. */
export function shellFor(platform: NodeJS.Platform, env: Env): string {
  if (platform === 'win32') return variable(env, 'COMSPEC') ?? 'cmd.exe';
  return findProgram('bash', env) ?? findProgram('/bin/bash', env) ?? '/bin/sh';
}
