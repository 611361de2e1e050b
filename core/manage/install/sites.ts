import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { launchWithoutShell } from '../../agents/adapter/launcher.ts';
import type { Site } from '../../agents/adapter/setup.ts';
import { findHomes } from '../../agents/hosts/homes.ts';
import { HOSTS } from '../../agents/hosts/registry.ts';
import { readTextFile } from '../../base/config-files/text-file.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Env } from '../../base/system/machine.ts';
import type { HostName } from '../../contract/host-names.ts';
import { APPROVED_TOOLS } from './approved-tools.ts';
import { writtenFiles } from './records.ts';

/** Every home of a host that exists, or the one that an install would make. */
export function sitesOf(mio: Mio, host: HostName, env: Env): [Site, ...Site[]] {
  const { machine, store } = mio;
  const written = writtenFiles(store, host);
  const expected = HOSTS[host].homes({ ...machine, env }).map(({ config }) => resolve(config));
  const existing = [
    ...findHomes(mio, host, env).map(({ config }) => resolve(config)),
    ...written.map(({ home }) => home).filter(existsSync),
  ];
  const usual = HOSTS[host].homes({ ...machine, env: {} })[0]?.config;
  // A variable can name a folder that the host has yet to create.
  const isNamedOnly = expected[0] !== usual && !expected.some((folder) => existing.includes(folder));
  const fallback = (isNamedOnly ? undefined : written[0]?.home) ?? expected[0] ?? machine.home;
  const [first = fallback, ...others] = new Set(isNamedOnly ? [fallback, ...existing] : existing);
  const common = {
    host,
    machine,
    env,
    launch: launchWithoutShell(machine),
    safeTools: APPROVED_TOOLS,
    read: (file: string) => readTextFile(file)?.text ?? '',
    hasWritten: (file: string) => written.some(({ path }) => path === file),
  };
  return [{ ...common, folder: first }, ...others.map((folder) => ({ ...common, folder }))];
}
