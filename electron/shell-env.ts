import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { withoutAppImagePaths } from '../core/base/system/app-image.ts';
import type { Env, Machine } from '../core/base/system/machine.ts';

const SHELL_TIMEOUT_MS = 10_000;

/**
 * The environment of the user's terminal. An app opened from the Dock or a menu lacks it, and so would not find the
 * user's tools or the hosts' folders.
 */
export function userEnv(machine: Machine): Promise<Env> {
  const env = withoutAppImagePaths(machine.env);
  const { SHELL = machine.platform === 'darwin' ? '/bin/zsh' : undefined } = env;
  if (machine.platform === 'win32' || !SHELL || (env.TERM && env.TERM !== 'linux')) return Promise.resolve(env);
  // Start-up files may print anything, so the answer is fenced.
  const fence = randomUUID();
  // The C shells take -l only on its own.
  const flags = /csh$/.test(SHELL) ? '-ic' : '-ilc';
  return new Promise((resolve) => {
    const options = { env, timeout: SHELL_TIMEOUT_MS, killSignal: 'SIGKILL' as const };
    execFile(SHELL, [flags, `printf ${fence}; /usr/bin/env -0; printf ${fence}`], options, (_, output) => {
      const entries = (output.split(fence)[1] ?? '').split('\0').map((entry) => /^([^=]+)=(.*)$/s.exec(entry));
      resolve({ ...env, ...Object.fromEntries(entries.flatMap((entry) => (entry ? [[entry[1], entry[2]]] : []))) });
    }).stdin?.end();
  });
}
