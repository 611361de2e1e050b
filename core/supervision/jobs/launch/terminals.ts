import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { mountedCommand } from '../../../base/socket/launch.ts';
import { type Machine, nodeModeEnv, ownAppImage } from '../../../base/system/machine.ts';
import { MioError } from '../../../contract/errors.ts';
import { say } from '../../../contract/message.ts';
import { TAG_VARIABLE } from '../../processes/table.ts';
import { jobFiles } from '../files.ts';

/** The process that mounts an AppImage must not pass for one of the job's. */
const UNTAGGED = `trap : HUP INT TERM; (unset ${TAG_VARIABLE}; exec "$@" 3<&-); :`;

/** The build copies node-pty's package for each system beside the programs. */
export function bindingFolder(programs: string): string {
  return join(programs, '..', 'pty', `${process.platform}-${process.arch}`);
}

export function checkTerminalsWork({ programs }: Machine): void {
  if (existsSync(bindingFolder(programs))) return;
  throw new MioError(
    'unsupported',
    say('This build of Mio has no terminals for {platform}-{arch}.', {
      platform: process.platform,
      arch: process.arch,
    }),
  );
}

/** How to start the root of a job with a terminal, on POSIX. The job's own variables are meant for the job. */
export function terminalKeeper(machine: Machine, id: string): { argv: string[]; env: Record<string, string> } {
  const order = JSON.stringify({ ...jobFiles(machine, id), takesInput: true });
  const keeper = [...mountedCommand(machine, 'keeper.worker').flat(), order];
  return {
    argv: ownAppImage(machine) ? ['/bin/sh', '-c', UNTAGGED, 'mio-job', ...keeper] : keeper,
    env: { PATH: machine.env.PATH ?? '', ...nodeModeEnv(machine), [TAG_VARIABLE]: id },
  };
}
