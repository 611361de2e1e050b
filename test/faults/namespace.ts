import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { findProgram, requires } from '../support/requires.ts';
import { ROOT } from '../support/sandbox.ts';
import { execute, isLinux } from './support.ts';

// The process namespace ends whatever a failed test leaves behind.
const NAMESPACES = [
  ...(process.getuid?.() === 0 ? [] : ['--map-root-user']),
  ...['--mount', '--net', '--pid', '--fork', '--kill-child', '--mount-proc'],
];
const env = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin:/sbin` };

/** True in the second run of a test file, where mounts are private and the only network is loopback. */
export const isInNamespace = process.env.MIO_TEST_IN_NAMESPACE === '1';

/** For `describe.runIf`. */
export function canMakeNamespaces(suite, ...programs) {
  if (!isLinux) return false;
  const works = spawnSync('unshare', [...NAMESPACES, 'ip', 'link', 'set', 'lo', 'up'], { env }).status === 0;
  return requires(suite, {
    'util-linux and iproute2, with the right to make namespaces': works,
    ...Object.fromEntries(programs.map((program) => [program, findProgram(program)])),
  });
}

/** Runs a command inside namespaces of its own, and fails with its output if it does. */
export async function executeInNamespace(command) {
  // The shell stays, to reap orphans.
  const shell = ['sh', '-c', 'ip link set lo up && "$@" 2>&1; exit $?', 'sh'];
  const options = { cwd: ROOT, env: { ...env, NO_COLOR: '1', MIO_TEST_IN_NAMESPACE: '1' } };
  await execute('unshare', [...NAMESPACES, ...shell, ...command], options).catch(({ stdout, stderr }) => {
    throw new Error(`Inside the namespace:\n${stdout}${stderr}`);
  });
}

/** Runs a test file again, there. */
export function runInNamespace(file) {
  return executeInNamespace([
    process.execPath,
    join(ROOT, 'node_modules/vitest/vitest.mjs'),
    'run',
    '--project=core',
    file,
  ]);
}
