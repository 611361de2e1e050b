import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { privateFolder, readTextIfPresent } from '../../base/system/home.ts';
import type { Env, Machine } from '../../base/system/machine.ts';

/** What a file or check watch runs from. It may hold secrets, so it is a private file that ends with the watch. */
export interface Spec {
  path?: string;
  command?: string;
  env?: Env;
  /** The `commands` setting and the deny patterns bind agents only. */
  byPerson?: boolean;
  ok?: string | undefined;
  fail?: string | undefined;
}

export const watchFolder = (machine: Machine): string => join(machine.mioHome, 'watches');

export function writeWatchFile(machine: Machine, name: string, text: string): void {
  const path = join(privateFolder(machine, 'watches'), name);
  writeFileSync(`${path}.new`, text, { mode: 0o600 });
  renameSync(`${path}.new`, path);
}

export function writeSpec(machine: Machine, id: string, spec: Spec): void {
  writeWatchFile(machine, `${id}.json`, JSON.stringify(spec));
}

/** Undefined when the file is gone or damaged, as after restoring a backup. */
export function readSpec(machine: Machine, id: string): Spec | undefined {
  try {
    return JSON.parse(readTextIfPresent(join(watchFolder(machine), `${id}.json`)) ?? '');
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

export function deleteSpec(machine: Machine, id: string): void {
  rmSync(join(watchFolder(machine), `${id}.json`), { force: true });
}
