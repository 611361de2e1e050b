import { homedir } from 'node:os';
import { join, resolve, sep } from 'node:path';

export type Env = Readonly<Record<string, string | undefined>>;

/** All that Mio takes from its surroundings. Read once in each entry point and passed on from there. */
export interface Machine {
  platform: NodeJS.Platform;
  env: Env;
  /** The user's home folder. */
  home: string;
  /** `MIO_HOME`. */
  mioHome: string;
  /** The executable that runs Mio's programs: Node, or Electron in Node mode. */
  executable: string;
  isElectron: boolean;
  /** The folder of the bundled programs, `dist/bin`. */
  programs: string;
  now(): number;
}

/** Stops whatever a `start...` function began. */
export type Disposer = () => void | Promise<void>;

export function expandTilde(path: string, home: string): string {
  return path.replace(/^~(?=$|[\\/])/, () => home);
}

const defaultMioHome = (home: string) => join(home, '.mio-intelligence');

export const hasCustomHome = ({ home, mioHome }: Machine): boolean => mioHome !== defaultMioHome(home);

export function currentMachine(programs: string): Machine {
  const { env } = process;
  const home = homedir();
  const chosen = env.MIO_HOME || env.MIO_DATA_DIR;
  return {
    platform: process.platform,
    env,
    home,
    // Hosts pass the value from their config without a shell, so nobody else expands the tilde.
    mioHome: chosen ? resolve(expandTilde(chosen, home)) : defaultMioHome(home),
    executable: process.execPath,
    isElectron: 'electron' in process.versions,
    programs,
    now: Date.now,
  };
}

/** `name` is `mio`, `runtime`, or `<name>.worker` for a source file `<name>.worker.ts`. */
export function programPath(machine: Machine, name: string): string {
  return join(machine.programs, `${name}.cjs`);
}

/** What `machine.executable` needs in its environment to behave as Node. */
export function nodeModeEnv(machine: Machine): Record<string, string> {
  return machine.isElectron ? { ELECTRON_RUN_AS_NODE: '1' } : {};
}

/** The AppImage file that this copy runs from. The terminal of an editor that is itself one has these variables too. */
export function ownAppImage({ isElectron, env, executable }: Machine): string | undefined {
  return isElectron && env.APPDIR && executable.startsWith(env.APPDIR + sep) ? env.APPIMAGE : undefined;
}
