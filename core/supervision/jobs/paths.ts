import { isAbsolute, resolve } from 'node:path';
import type { Call } from '../../base/operations/handlers.ts';
import { expandTilde } from '../../base/system/machine.ts';
import { statOf } from '../../base/system/stat.ts';
import { MioError } from '../../contract/errors.ts';
import { inField } from '../../contract/field-problems.ts';
import { say } from '../../contract/message.ts';

type Asking = Pick<Call, 'mio' | 'caller'>;

/** A path as its caller means it. `field` names it in the message. */
export function callerPath({ mio, caller }: Asking, field: string, path: string): string {
  // No shell stands between an agent and its tool call.
  const expanded = expandTilde(path, mio.machine.home);
  if (!caller.cwd && !isAbsolute(expanded))
    throw new MioError('invalid_input', inField(field, say('give a full path.')));
  return resolve(caller.cwd ?? '', expanded);
}

/** Where a command is to run: by default, in the caller's folder. */
export function workingFolder(asking: Asking, cwd = '.'): string {
  const folder = callerPath(asking, 'cwd', cwd);
  if (!statOf(folder)?.isDirectory())
    throw new MioError('invalid_input', inField('cwd', say('{folder} is not a folder.', { folder })));
  return folder;
}
