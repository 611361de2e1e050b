import { resolve } from 'node:path';
import { checkPattern } from '../../base/matching/pattern.ts';
import { redact } from '../../base/redaction/redact.ts';
import type { Env, Machine } from '../../base/system/machine.ts';
import { findProgram, searchFolders } from '../../base/system/programs.ts';
import { statOf } from '../../base/system/stat.ts';
import { clip } from '../../base/system/text.ts';
import { MioError } from '../../contract/errors.ts';
import { say, sentences } from '../../contract/message.ts';
import { checkShellCommand } from './command-line.ts';
import type { Recipe } from './files.ts';
import { checkTerminalsWork } from './launch/terminals.ts';

const SHELL_WORDS = new Set(
  `. : [ alias bg bind break builtin caller case cd command compgen complete continue coproc declare dirs disown echo
  enable eval exec exit export false fc fg for function getopts hash help history if jobs kill let local logout mapfile
  popd printf pushd pwd read readarray readonly return select set shift shopt source suspend test time times trap true
  type typeset ulimit umask unalias unset until wait while`.split(/\s+/),
);

/** The program that a shell command is sure to need first. Anything that only the shell can judge is left to it. */
function firstProgram(command: string, env: Env): string | undefined {
  const word = /^[\w./+-]+(?=\s*$|\s+[^\s(]|\s*[;&|])/.exec(command)?.[0];
  const mayBeDefined = env.BASH_ENV !== undefined || `BASH_FUNC_${word}%%` in env;
  return word && !SHELL_WORDS.has(word) && !mayBeDefined && !command.includes('||') ? word : undefined;
}

/** Refuses, with the cause, what could only fail once started. */
export function preflight(machine: Machine, { argv, command, match, tty }: Recipe, cwd: string, env: Env): void {
  const { platform } = machine;
  if (tty) checkTerminalsWork(machine);
  if ((argv === undefined) === (command === undefined)) {
    throw new MioError(
      'invalid_input',
      say('Give either argv (a program and its arguments) or command (for a shell).'),
    );
  }
  if (command !== undefined) checkShellCommand(platform, command);
  if (match !== undefined) checkPattern('match', match);
  const program = argv?.[0] ?? (platform === 'win32' ? undefined : firstProgram(command ?? '', env));
  if (program === undefined || findProgram(program, env, cwd)) return;
  const isPath = /[\\/]/.test(program);
  const file = (isPath ? [cwd] : searchFolders(platform, env, cwd))
    .map((folder) => resolve(folder, program))
    .find((path) => statOf(path)?.isFile());
  if (file)
    throw new MioError(
      'spawn_failed',
      say('{file} is not executable. Run "chmod +x" on it, or name its interpreter.', { file }),
    );
  const where = isPath ? say('from {cwd}', { cwd }) : say('on the PATH');
  const hint = /\s/.test(program) && say('To run a whole command line, pass it as a shell command.');
  throw new MioError(
    'spawn_failed',
    sentences(
      say('The command "{program}" was not found {where}.', { program: clip(redact(program), 200), where }),
      hint,
    ),
  );
}
