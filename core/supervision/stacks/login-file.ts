// What a stack runs at login is what the user saw when they marked it, and never what its repository says by then.
import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Call } from '../../base/operations/handlers.ts';
import type { Mio } from '../../base/store/mio.ts';
import { renameDurably } from '../../base/system/durable.ts';
import { privateFolder, readTextIfPresent } from '../../base/system/home.ts';
import { homeIdentity } from '../../base/system/home-identity.ts';
import type { Machine } from '../../base/system/machine.ts';
import type { Plan } from './plan.ts';
import { getStackRow } from './rows.ts';

interface Saved {
  /** A copy of `MIO_HOME` starts none of the original's stacks. */
  home: string;
  plan: Plan;
  env: Record<string, string>;
}

const folderOf = ({ mioHome }: Machine) => join(mioHome, 'stacks');

export function saveForLogin({ mio: { machine }, caller }: Call, plan: Plan): void {
  const file = join(privateFolder(machine, 'stacks'), plan.id);
  writeFileSync(`${file}.new`, JSON.stringify({ home: homeIdentity(machine), plan, env: caller.env }), { mode: 0o600 });
  renameDurably(`${file}.new`, file);
}

export function savedForLogin(machine: Machine, id: string): Saved | undefined {
  const text = readTextIfPresent(join(folderOf(machine), id));
  const saved: Saved | undefined = text === undefined ? undefined : JSON.parse(text);
  return saved?.home === homeIdentity(machine) ? saved : undefined;
}

/** Deletes the files of stacks that are no longer marked, or have been forgotten. */
export function pruneLoginFiles({ machine, store }: Mio): void {
  const folder = folderOf(machine);
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    if (!getStackRow(store, name.replace(/\.new$/, ''))?.at_login) rmSync(join(folder, name), { force: true });
  }
}
