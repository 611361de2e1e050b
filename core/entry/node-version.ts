import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Machine } from '../system/machine.ts';

/** Mio is built and tested on Node 24, and its SQLite binding crashes Node 20 instead of failing to load. */
export function hasUsableNode(versions: { node: string }): boolean {
  return Number.parseInt(versions.node, 10) >= 24;
}

/** Runs this same command under the Node 24 that a checkout's `node_modules` holds. */
export function relaunchOnNewerNode(machine: Machine): void {
  const name = machine.platform === 'win32' ? 'node.exe' : 'node';
  const node = join(machine.programs, '..', '..', 'node_modules', 'node', 'bin', name);
  if (!existsSync(node)) {
    process.stderr.write(`Mio needs Node 24 or later, and this is ${process.version}.\n`);
    process.exitCode = 1;
    return;
  }
  const child = spawn(node, process.argv.slice(1), { stdio: 'inherit' });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal));
  child.on('exit', (code) => process.exit(code ?? 1));
}
