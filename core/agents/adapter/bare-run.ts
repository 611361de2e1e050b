import { join } from 'node:path';
import { realFolder } from '../../base/projects/locate.ts';
import type { Machine } from '../../base/system/machine.ts';

/** Set in a bare run, for a host that loads Mio's hook all the same. */
export const BARE_RUN_VARIABLE = 'MIO_BARE_RUN';

const FOLDER = 'bare-runs';

/** Always the same, since hosts keep a note of each folder that they have run in. No turn made there is stored. */
export const bareRunFolder = ({ mioHome }: Machine): string => join(mioHome, FOLDER);

export function isBareRunFolder(machine: Machine, folder: string): boolean {
  return folder.endsWith(FOLDER) && realFolder(folder) === realFolder(bareRunFolder(machine));
}

/** The host's command, in the empty folder. */
export interface BareCommand {
  /** Gives what it printed. Throws if it fails. */
  run(words: string[], options?: { input?: string; env?: Record<string, string> }): Promise<string>;
  /** Puts a file into the folder. */
  write(path: string, text: string): void;
}

/** Asks a host's model one question, with the user's own login and model, but no tools, hooks or saved session. */
export type BareRun = (command: BareCommand, prompt: string) => Promise<string>;
