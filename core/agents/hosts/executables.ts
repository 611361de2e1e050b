import type { Mio } from '../../base/store/mio.ts';
import type { Env } from '../../base/system/machine.ts';
import { findProgram } from '../../base/system/programs.ts';
import { variable } from '../../base/system/windows.ts';
import type { HostName } from '../../contract/host-names.ts';
import { HOSTS } from './registry.ts';

interface HostExecutable {
  executable: string;
  /** The PATH on which it was found. A host installed by npm needs its `node` too. */
  searchPath: string;
}

const searchPathOf = (env: Env) => variable(env, 'PATH') ?? '';

/** The environment to run a host's command in. A host built on Electron must not start in Node mode. */
export function envToRun({ searchPath }: HostExecutable, env: Env): Env {
  const others = Object.entries(env).filter(([name]) => !/^(?:PATH|ELECTRON_RUN_AS_NODE)$/i.test(name));
  return { ...Object.fromEntries(others), PATH: searchPath };
}

/** Where the host's command was last found, if it is still there. */
export function savedExecutable({ store }: Mio, host: HostName): HostExecutable | undefined {
  const sql = 'SELECT executable, search_path AS searchPath FROM host_executables WHERE host = ?';
  const saved = store.get<HostExecutable>(sql, host);
  return saved && findProgram(saved.executable, {}) ? saved : undefined;
}

/** Looks on the PATH of `env` and saves a find for the runtime; else gives what was saved earlier. */
export function findExecutable(mio: Mio, host: HostName, env: Env = mio.machine.env): HostExecutable | undefined {
  const { store } = mio;
  const { command } = HOSTS[host];
  const executable = command && findProgram(command, env);
  const saved = savedExecutable(mio, host);
  // A bare PATH may still find the command, and must not replace the PATH that also finds its `node`.
  if (!executable || (executable === saved?.executable && saved.searchPath.length >= searchPathOf(env).length)) {
    return saved;
  }
  const searchPath = searchPathOf(env);
  store.write('hosts', () =>
    store.run('INSERT OR REPLACE INTO host_executables VALUES (?, ?, ?)', host, executable, searchPath),
  );
  return { executable, searchPath };
}
