import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Mio } from '../../base/store/mio.ts';
import type { Env, Machine } from '../../base/system/machine.ts';
import type { HostName } from '../../contract/host-names.ts';
import type { HostHome } from '../adapter/home.ts';
import { HOSTS } from './registry.ts';

const exists = ({ config, data }: HostHome) => existsSync(config) || existsSync(data);
const isAmong = (homes: HostHome[], home: HostHome) =>
  homes.some(({ config, data }) => config === home.config && data === home.data);

/** Where any other agent puts its turns. */
export const handedInFolder = ({ mioHome }: Machine): string => join(mioHome, 'transcripts');

/** A host's existing homes: those that `env` points to, which are saved for the runtime, then those saved earlier. */
export function findHomes({ store, machine }: Mio, host: HostName, env: Env = machine.env): HostHome[] {
  const saved = store.all<HostHome>('SELECT config, data FROM host_homes WHERE host = ? ORDER BY rowid', host);
  const found = HOSTS[host].homes({ ...machine, env }).filter(exists);
  for (const home of found.filter((candidate) => !isAmong(saved, candidate))) {
    store.write('hosts', () =>
      store.run('INSERT OR IGNORE INTO host_homes VALUES (?, ?, ?)', host, home.config, home.data),
    );
  }
  return [...found, ...saved.filter((home) => !isAmong(found, home) && exists(home))];
}
