import { existsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Call, Handlers } from '../../base/operations/handlers.ts';
import { listBackups } from '../../base/store/backups.ts';
import { MioError } from '../../contract/errors.ts';
import { backUp } from './backup.ts';
import { exportTo } from './export.ts';
import { forget } from './forget.ts';
import { importExport } from './import.ts';
import { restore } from './restore.ts';

const located = ({ caller, mio }: Call, path: string) => resolve(caller.cwd ?? mio.machine.home, path);

function toWrite(call: Call, given: string): string {
  const path = located(call, given);
  if (!existsSync(dirname(path))) throw new MioError('not_found', `There is no folder ${dirname(path)}.`);
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
    throw new MioError('invalid_input', `${path} is a folder. Name a file.`);
  }
  return path;
}

export const dataHandlers = {
  'data.forget': ({ ids }, call) => forget(ids, call),
  'data.export': (input, call) => {
    const path = toWrite(call, input.path);
    return { exported: exportTo(call.mio, path, input.overwrite), path };
  },
  'data.import': (input, call) => {
    const path = located(call, input.path ?? call.mio.machine.mioHome);
    const found = statSync(path, { throwIfNoEntry: false });
    if (!found && input.path) throw new MioError('not_found', `There is no file or folder ${path}.`);
    if (found && !found.isDirectory()) return importExport(path, call);
    return call.invoke('legacy.import', input.path ? { folder: path } : {});
  },
  'data.backups': (_, { mio }) => ({ backups: listBackups(mio.machine) }),
  'data.backup': ({ path }, call) => backUp(call.mio, 'manual', path && toWrite(call, path)),
  'data.restore': ({ path }, call) => restore(call.mio, path && located(call, path)),
} satisfies Handlers;
