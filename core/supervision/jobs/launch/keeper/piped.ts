import { spawn } from 'node:child_process';
import { pipeline } from 'node:stream';
import crossSpawn from 'cross-spawn';
import { messageOf } from '../../../../contract/errors.ts';
import { shellFor } from '../../command-line.ts';
import type { Spec } from '../../files.ts';
import { type Kept, type KeptEvents, NOT_STARTED } from './kept.ts';

/** Unless it `takesInput`, the command gets the keeper's own. */
export function runOnPipes({ argv, command = '', cwd, env }: Spec, takesInput: boolean, events: KeptEvents): Kept {
  const options = {
    cwd,
    // On a pipe Python writes in the system's code page, and fails at the first character that is not in it.
    env: { PYTHONIOENCODING: 'utf-8', ...env },
    // With any inherited handle, Windows gives the command a console window.
    stdio: 'pipe',
    windowsHide: true,
  } as const;
  const [program, ...words] = argv ?? [];
  // cross-spawn runs .cmd files, but given a shell it takes every exit code 1 for a missing program.
  const child =
    program === undefined
      ? spawn(command, { ...options, shell: shellFor(process.platform, env) })
      : crossSpawn(program, words, options);
  events.started(child.pid ?? process.pid);
  const streams = [child.stdout, child.stderr].filter((stream) => stream !== null);
  for (const stream of streams) stream.on('data', events.output);
  child.stdin?.on('error', () => {});
  if (child.stdin && !takesInput) pipeline(process.stdin, child.stdin, () => {});
  child.on('error', (error) => {
    events.output(Buffer.from(`mio: ${messageOf(error)}\n`));
    events.ended(NOT_STARTED);
  });
  child.on('exit', (code, signal) => events.ended(signal ? `signal ${signal}` : `exit ${code}`));
  child.on('close', events.closed);
  return {
    pause: () => streams.forEach((stream) => void stream.pause()),
    resume: () => streams.forEach((stream) => void stream.resume()),
    type: (keys) => void child.stdin?.write(keys),
  };
}
