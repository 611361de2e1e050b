import { execFile } from 'node:child_process';
import { codeOf, MioError } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';
import { findProgram } from '../system/programs.ts';
import type { Call } from './handlers.ts';

const MAX_OUTPUT_BYTES = 16_000_000;

/** No lock on the index, and no monitor that the repository may name. */
const GIT_OPTIONS = [
  '--no-optional-locks',
  '--literal-pathspecs',
  '-c',
  'core.fsmonitor=false',
  '-c',
  'core.quotePath=false',
];

export type Git = (...words: string[]) => Promise<string>;

/** Windows would look for a bare "git" in the repository first. */
const gitProgram = ({ mio, caller }: Call) => findProgram('git', caller.env) ?? findProgram('git', mio.machine.env);

export const hasGit = (call: Call): boolean => gitProgram(call) !== undefined;

export function gitIn(cwd: string, call: Call): Git {
  const { caller, signal } = call;
  // In English, since some of its errors are told apart by their words.
  const env = { ...process.env, ...caller.env, LANGUAGE: 'en' };
  const program = gitProgram(call);
  if (!program) throw new MioError('unsupported', say('Comparing files needs git on PATH.'));
  return (...words) =>
    new Promise((resolve, reject) => {
      const options = { cwd, env, signal, maxBuffer: MAX_OUTPUT_BYTES, windowsHide: true };
      execFile(program, [...GIT_OPTIONS, ...words], options, (error, stdout, stderr) => {
        // Status 1 is an answer: "they differ", or "no such ref".
        if (!error || error.code === 1 || codeOf(error) === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') resolve(stdout);
        else
          reject(
            signal.aborted
              ? error
              : new MioError('io', say('git failed in {cwd}: {stderr}', { cwd, stderr: stderr.trim() })),
          );
      });
    });
}
