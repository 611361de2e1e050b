// curl passes on no answer before its input has ended. So the runtime answers a host's hooks only once a hook's own
// process has seen that host close it.
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { privateFolder } from '../../base/system/home.ts';
import type { Machine } from '../../base/system/machine.ts';
import type { HostName } from '../../contract/host-names.ts';

const FOLDER = join('run', 'closes-input');

export const closesInput = ({ mioHome }: Machine, host: HostName): boolean => existsSync(join(mioHome, FOLDER, host));

export function noteInput(machine: Machine, host: HostName, wasClosed: boolean): void {
  const mark = join(privateFolder(machine, FOLDER), host);
  if (wasClosed) writeFileSync(mark, '', { mode: 0o600 });
  else rmSync(mark, { force: true });
}
