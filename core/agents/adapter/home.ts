import { join, resolve } from 'node:path';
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

export function inOneFolder(folder: string): HostHome {
  return { config: folder, data: folder };
}

/** For a host that follows the XDG folders on every system. */
export function inXdgFolders(name: string, { home, env }: Surroundings): HostHome {
  return {
    config: join(namedFolder(env.XDG_CONFIG_HOME, home) ?? join(home, '.config'), name),
    data: join(namedFolder(env.XDG_DATA_HOME, home) ?? join(home, '.local', 'share'), name),
  };
}

/** The folder that a variable names. A Dockerfile or a quoted assignment leaves the tilde as it is. */
export function namedFolder(value: string | undefined, home: string): string | undefined {
  return value ? resolve(expandTilde(value, home)) : undefined;
}
