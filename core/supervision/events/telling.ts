// News is marked as delivered before it is handed over, so that no other process takes the same. Each such row is stamped
// with a telling: one hook's answer, tool's result, command's output or wake. A file stands for the telling until it is
// through, since ending it must not wait for the database. `takeBackUntold` undoes those whose process never got there.
import { existsSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parsePayload } from '../../agents/hooks/payload.ts';
import { privateFolder, readTextIfPresent } from '../../base/system/home.ts';
import type { Machine } from '../../base/system/machine.ts';
import { namespacesOf } from '../../base/system/namespaces.ts';
import { processExists } from '../processes/host-process.ts';

export const TELLINGS_FOLDER = 'run/telling';

const FAILED = '.failed';

/** No host waits this long. It decides for a process in a container, and for one whose number another has got. */
const LONGEST_MS = 60_000;

const fileOf = ({ mioHome }: Machine, name: string) => join(mioHome, TELLINGS_FOLDER, name);

/** `pid` is the process that hands the news over. */
export const newTelling = (pid = process.pid): string => `${pid}-${process.hrtime.bigint()}`;

/** Call it inside each write that stamps rows with the telling. The lock also guards the draft. */
export function holdTelling(machine: Machine, telling: string): void {
  const draft = `${privateFolder(machine, TELLINGS_FOLDER)}.new`;
  writeFileSync(draft, JSON.stringify({ namespaces: namespacesOf('self'), at: machine.now() }), { mode: 0o600 });
  renameSync(draft, fileOf(machine, telling));
}

export function endTelling(machine: Machine, telling: string, isThrough: boolean): void {
  const file = fileOf(machine, telling);
  if (!existsSync(file)) return;
  if (!isThrough) writeFileSync(file + FAILED, '{}', { mode: 0o600 });
  rmSync(file, { force: true });
}

export interface LeftTelling {
  telling: string;
  file: string;
  state: 'open' | 'through' | 'failed';
}

function stateOf(machine: Machine, name: string): LeftTelling['state'] {
  if (name.endsWith(FAILED)) return 'failed';
  // Asked first, since the process may get through and end at any moment.
  const isAlive = processExists(Number.parseInt(name, 10));
  const text = readTextIfPresent(fileOf(machine, name));
  if (text === undefined) return 'open';
  // The launcher's shell can empty a file, but not delete it.
  if (text === '') return 'through';
  const { namespaces, at } = parsePayload(text);
  const hasDied = !isAlive && namespaces === namespacesOf('self');
  return !hasDied && Math.abs(machine.now() - Number(at)) <= LONGEST_MS ? 'open' : 'failed';
}

export function leftTellings(machine: Machine): LeftTelling[] {
  const folder = fileOf(machine, '');
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => /^\d+-/.test(name)) : [];
  return names.map((name) => ({
    telling: name.replace(FAILED, ''),
    file: fileOf(machine, name),
    state: stateOf(machine, name),
  }));
}
