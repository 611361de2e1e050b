import { resolve } from 'node:path';
import { expandTilde, type Machine } from '../../base/system/machine.ts';

/** The user's home, with the environment of whoever is asking. */
export type Surroundings = Pick<Machine, 'home' | 'env' | 'platform'>;

/** One copy of a host's files. WorkBuddy's editions and Hermes's profiles each have their own. */
export interface HostHome {
  /** The folder of its configuration. */
  config: string;
  /** The folder under which its sessions are kept. */
  data: string;
}

/**
 * How to find a host. Its other parts lie beside this one under fixed names (`transcripts.ts`, `setup.ts`, `hook.ts`,
 * `wake.ts`), each loaded by the one feature that needs it, so that a hook never loads a config editor.
 */
export interface Host {
  /** Its command's name on the PATH, if it has one. */
  command: string | null;
  /** Whether Mio has been run against the real program. */
  tried: boolean;
  /** Where its files are or would be. The first is where an install goes when none exists yet. */
  homes(surroundings: Surroundings): HostHome[];
}

export function inOneFolder(folder: string): HostHome {
  return { config: folder, data: folder };
}

/** The folder that a variable names. A Dockerfile or a quoted assignment leaves the tilde as it is. */
export function namedFolder(value: string | undefined, home: string): string | undefined {
  return value ? resolve(expandTilde(value, home)) : undefined;
}
