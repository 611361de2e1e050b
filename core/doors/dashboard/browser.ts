import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { privateFolder } from '../../base/system/home.ts';
import type { Machine } from '../../base/system/machine.ts';
import { windowsTool } from '../../base/system/windows.ts';

function opener({ platform, env }: Machine): string {
  if (platform === 'win32') return windowsTool(env, 'explorer');
  return platform === 'darwin' ? 'open' : 'xdg-open';
}

/** Goes through a private file, since every user of the machine can read a command's arguments and so the token. */
export function openInBrowser(machine: Machine, url: string): Promise<boolean> {
  const page = join(privateFolder(machine, 'run'), 'dashboard.html');
  writeFileSync(page, `<!doctype html><meta http-equiv="refresh" content="0; url=${url}">`, { mode: 0o600 });
  const env = { ...machine.env, ELECTRON_RUN_AS_NODE: undefined };
  return new Promise((resolve) => {
    spawn(opener(machine), [page], { env, stdio: 'ignore', detached: true })
      .once('spawn', () => resolve(true))
      .once('error', () => resolve(false))
      .unref();
  });
}
