import { win32 } from 'node:path';
import type { Env } from './machine.ts';

const FOLDERS = {
  cmd: 'System32',
  explorer: '',
  netstat: 'System32',
  powershell: 'System32\\WindowsPowerShell\\v1.0',
  reg: 'System32',
  taskkill: 'System32',
};

/** Windows spells variables in any case, and a copied environment no longer ignores it. `name` is in capitals. */
export function variable(env: Env, name: string): string | undefined {
  return env[name] ?? Object.entries(env).find(([key]) => key.toUpperCase() === name)?.[1];
}

/** By its full path, since Windows looks for a bare name in the working folder first, which may be any repository. */
export function windowsTool(env: Env, name: keyof typeof FOLDERS): string {
  return win32.join(variable(env, 'SYSTEMROOT') ?? 'C:\\Windows', FOLDERS[name], `${name}.exe`);
}
