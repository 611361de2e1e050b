// What a hook leaves in the `run` folder for another process, since a file needs no turn at the database.
import { existsSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { privateFolder } from '../../base/system/home.ts';
import type { Machine } from '../../base/system/machine.ts';

/** Returns the file's path. It appears whole or not at all. */
export function leaveFile(machine: Machine, folder: string, content: object): string {
  // Named by a clock that all processes share and that never steps, which keeps the files in order.
  const draft = join(privateFolder(machine, folder), `${process.hrtime.bigint()}`.padStart(24, '0'));
  writeFileSync(draft, JSON.stringify(content), { mode: 0o600 });
  renameSync(draft, `${draft}.json`);
  return `${draft}.json`;
}

/** Oldest first. */
export function leftFiles({ mioHome }: Machine, folder: string): string[] {
  const path = join(mioHome, folder);
  const names = existsSync(path) ? readdirSync(path).filter((name) => name.endsWith('.json')) : [];
  return names.sort().map((name) => join(path, name));
}
