import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { launchWithoutShell } from '../../agents/adapter/launcher.ts';
import type { Setup, Site } from '../../agents/adapter/setup.ts';
import { savedExecutable } from '../../agents/hosts/executables.ts';
import { findHomes } from '../../agents/hosts/homes.ts';
import { HOSTS } from '../../agents/hosts/registry.ts';
import { isSameFile } from '../../base/config-files/links.ts';
import type { Mio } from '../../base/store/mio.ts';
import { databasePath } from '../../base/store/open.ts';
import type { Env } from '../../base/system/machine.ts';
import { findProgram } from '../../base/system/programs.ts';
import type { HostName } from '../../contract/host-names.ts';
import { APPROVED_TOOLS } from './approved-tools.ts';
import { readHostFile } from './host-file.ts';
import { versionOf } from './host-version.ts';
import { asItKnowsMio, configuredHome } from './known-home.ts';
import { installRecord, writtenFiles } from './records.ts';

/** Every home of a host that exists, or the one that an install would make. */
export function sitesOf(mio: Mio, host: HostName, setup: Setup, env: Env, keepsRefusals = false): [Site, ...Site[]] {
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
  const { command } = HOSTS[host];
  const common = {
    host,
    machine,
    env,
    launch: launchWithoutShell(machine),
    hostVersion: versionOf((command && findProgram(command, env)) || savedExecutable(mio, host)?.executable),
    offeredTools: JSON.parse(installRecord(store, host)?.offeredTools ?? '[]'),
    safeTools: APPROVED_TOOLS,
    keepsRefusals,
    read: (file: string) => readHostFile(file)?.text ?? '',
    hasWritten: (file: string) => written.some(({ path }) => isSameFile(path, file)),
  };
  const siteAt = (folder: string) => asItKnowsMio({ ...common, folder }, setup);
  return [siteAt(first), ...others.map(siteAt)];
}

/** Whether the host is wired to another `MIO_HOME` that exists, such as the one that this is a copy of. */
export async function usesAnotherHome(mio: Mio, host: HostName, env: Env): Promise<boolean> {
  const setup = await HOSTS[host].loadSetup();
  return sitesOf(mio, host, setup, env)
    .map((site) => configuredHome(site, setup))
    .some(
      (home) =>
        home !== undefined &&
        existsSync(databasePath({ ...mio.machine, mioHome: home })) &&
        !isSameFile(home, mio.machine.mioHome),
    );
}
