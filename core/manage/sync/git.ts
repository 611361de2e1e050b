import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { buffer, text } from 'node:stream/consumers';
import { endTree } from '../../base/system/end-tree.ts';
import type { Env } from '../../base/system/machine.ts';
import { findProgram } from '../../base/system/programs.ts';
import { MioError } from '../../contract/errors.ts';
import { say, verbatim } from '../../contract/message.ts';

const TIME_LIMIT_MS = 30 * 60_000;

/** Set inside a git hook, where they would turn git to the user's own repository. */
const OF_A_REPOSITORY =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|NAMESPACE|SHALLOW_FILE|QUARANTINE_PATH|\w*OBJECT_DIRECTOR\w+)$/;

const OWN_VARIABLES = {
  GIT_TERMINAL_PROMPT: '0',
  GIT_ASKPASS: '',
  SSH_ASKPASS_REQUIRE: 'never',
  GCM_INTERACTIVE: 'never',
  GIT_AUTHOR_NAME: 'Mio',
  GIT_AUTHOR_EMAIL: 'mio@localhost',
  GIT_COMMITTER_NAME: 'Mio',
  GIT_COMMITTER_EMAIL: 'mio@localhost',
  LANGUAGE: 'en',
};

interface Options {
  input?: string | Uint8Array;
  limitMs?: number;
}

/** Runs git on a bare repository. A failure is an `io` error in git's own words. */
export type RunGit = (repository: string, words: string[], options?: Options) => Promise<Buffer>;

export function gitRunner(given: Env, signal: AbortSignal): RunGit {
  const program = findProgram('git', given);
  if (!program) throw new MioError('unsupported', say('Sync needs git on PATH.'));
  const kept = Object.entries(given).filter(([name]) => !OF_A_REPOSITORY.test(name));
  const env = { ...Object.fromEntries(kept), ...OWN_VARIABLES };
  // Without a terminal, ssh cannot ask either.
  const detached = process.platform !== 'win32';

  return async (repository, words, { input = '', limitMs = TIME_LIMIT_MS } = {}) => {
    signal.throwIfAborted();
    const child = spawn(program, [`--git-dir=${repository}`, ...words], { env, detached, windowsHide: true });
    const timeout = AbortSignal.timeout(limitMs);
    const ended = AbortSignal.any([signal, timeout]);
    function stop(): void {
      const isRunning = child.exitCode === null && child.signalCode === null;
      if (isRunning && detached && child.pid) process.kill(-child.pid);
      else void endTree(child);
    }
    ended.addEventListener('abort', stop);
    child.stdin.on('error', () => {}).end(input);
    const complaint = text(child.stderr).catch(() => '');
    try {
      const [output, [code]] = await Promise.all([buffer(child.stdout), once(child, 'exit')]);
      signal.throwIfAborted();
      if (timeout.aborted)
        throw new MioError(
          'io',
          say('git {verb} had no answer in {seconds} s.', { verb: words[0] ?? '', seconds: limitMs / 1000 }),
        );
      if (code !== 0) throw new MioError('io', verbatim(`${(await complaint).trim()}\n${output}`.trim()));
      return output;
    } finally {
      ended.removeEventListener('abort', stop);
      // A shared ssh connection outlives git, and keeps this open.
      child.stderr.destroy();
    }
  };
}
