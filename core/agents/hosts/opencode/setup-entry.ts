// What the settings of OpenCode and of its forks have in common.

import { join } from 'node:path';
import type { Path, Table } from '../../../base/config-files/syntax.ts';
import { isObject } from '../../../base/system/objects.ts';
import type { Launch } from '../../adapter/launcher.ts';
import { type ConfigFile, openConfig, SERVER, serverEntry, toLaunch } from '../../adapter/parts.ts';
import type { Site } from '../../adapter/setup.ts';
import { programData, type Switch, systemFolder, whenSet } from '../../adapter/switches.ts';

/** 1.x's spelling and 2.x's. Both versions read either. */
export const spellings = (name: string): Path[] => [
  ['mcp', name],
  ['mcp', 'servers', name],
];

const ALL_TOOLS = [`${SERVER}*`, `${SERVER}_*`];

export const SWITCHES: Switch[] = [
  ...spellings(SERVER).flatMap((path) => [
    whenSet('tools', [...path, 'enabled'], false),
    whenSet('tools', [...path, 'disabled'], true),
  ]),
  ...ALL_TOOLS.flatMap((tools): Switch[] => [
    whenSet('tools', ['tools', tools], false),
    { stops: 'tools', path: ['permission', tools], isOff: (action) => action === 'deny' },
  ]),
];

interface EntryPlace {
  file: ConfigFile;
  path: Path;
}

/** Where the entry stands already, else in the file that the user keeps, else in a new one. */
export function entryPlaceAmong(site: Site, candidates: [ConfigFile, ...ConfigFile[]]): EntryPlace {
  const files = candidates.filter(({ path }) => site.read(path) !== '');
  const places = files.flatMap((file) => spellings(SERVER).map((path) => ({ file, path })));
  return (
    places.find(({ file, path }) => openConfig(site, file).get(path) !== undefined) ?? {
      file: files.find(({ path }) => site.hasWritten(path)) ?? files[0] ?? candidates[0],
      path: ['mcp', SERVER],
    }
  );
}

export function localEntry(site: Site): Table {
  const { command, args, env } = serverEntry(site);
  return { type: 'local', command: [command, ...args], environment: env };
}

export function launchAt(site: Site, { file, path }: EntryPlace): Launch | undefined {
  const entry = openConfig(site, file).get(path);
  if (!isObject(entry) || !Array.isArray(entry.command)) return undefined;
  return toLaunch({ command: entry.command[0], args: entry.command.slice(1), env: entry.environment });
}

export function managedFolder(site: Site): string {
  const { host } = site;
  return systemFolder(site, {
    darwin: `/Library/Application Support/${host}`,
    win32: join(programData(site), host),
    linux: `/etc/${host}`,
  });
}

/** Kilo Code has kept this name. */
export const PROFILE = { domain: 'ai.opencode.managed' };
