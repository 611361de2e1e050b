// Settings by which a user or their organisation switches Mio off in a host.
import { dirname, join } from 'node:path';
import { type Path, type Table, valueAt } from '../../base/config-files/syntax.ts';
import { type Message, say } from '../../contract/message.ts';
import { devicePolicies, type PolicyPlace } from './device-policies.ts';
import { type ConfigFile, jsonFile, peekConfig, SERVER, serverEntry } from './parts.ts';
import type { Site } from './setup.ts';

export interface Switch {
  path: Path;
  /** What it costs. */
  stops: 'hooks' | 'tools';
  /** What the user can do, where removing the setting is too much. */
  fix?: Message;
  /** Given the value at `path`, which is never undefined. */
  isOff(value: unknown): boolean;
}

export const whenSet = (stops: Switch['stops'], path: Path, off: boolean): Switch => ({
  path,
  stops,
  isOff: (value) => value === off,
});

export const whenListed = (stops: Switch['stops'], path: Path, isMio: (item: unknown) => boolean): Switch => ({
  path,
  stops,
  fix: say('Take Mio off that list.'),
  isOff: (list) => Array.isArray(list) && list.some(isMio),
});

/** The lists `mcp.excluded` and `mcp.allowed` of Gemini CLI and its forks. */
export const serverLists = (namesMio: (item: unknown) => boolean): Switch[] => [
  whenListed('tools', ['mcp', 'excluded'], namesMio),
  {
    stops: 'tools',
    path: ['mcp', 'allowed'],
    fix: say('Add "{server}" to that list.', { server: SERVER }),
    isOff: (names) => Array.isArray(names) && names.length > 0 && !names.some(namesMio),
  },
];

/** The lists `deniedMcpServers` and `allowedMcpServers` of Claude Code, which Copilot CLI has adopted. */
export function serverSwitches(site: Site): Switch[] {
  const { command, args } = serverEntry(site);
  const hasName = (entry: unknown) => valueAt(entry, ['serverName']) === SERVER;
  const commandOf = (entry: unknown) => valueAt(entry, ['serverCommand']);
  const hasCommand = (entry: unknown) => `${commandOf(entry)}` === `${[command, ...args]}`;
  // Once the list names any command, a name no longer admits a server that is run by one.
  const admits = (list: unknown[]) => list.some(list.some(commandOf) ? hasCommand : hasName);
  return [
    whenListed('tools', ['deniedMcpServers'], (entry) => hasName(entry) || hasCommand(entry)),
    {
      stops: 'tools',
      path: ['allowedMcpServers'],
      fix: say('Add Mio to that list.'),
      isOff: (list) => Array.isArray(list) && !admits(list),
    },
  ];
}

function findOff(sources: { path: string; values: unknown }[], switches: Switch[], advice?: Message): Message[] {
  return sources.flatMap((source) =>
    switches
      .filter(({ path, isOff }) => valueAt(source.values, path) !== undefined && isOff(valueAt(source.values, path)))
      .map(({ path, stops, fix = say('Remove that setting.') }) =>
        say('{path} switches Mio off with {setting|.}, which blocks its {stops}. {advice}', {
          path: source.path,
          setting: path,
          stops: say(stops),
          advice: advice ?? fix,
        }),
      ),
  );
}

const contentsOf = (site: Site, files: ConfigFile[]) =>
  files.map((file) => ({ path: file.path, values: peekConfig(site, file).get([]) }));

const ASK_ADMINISTRATOR = say("That is your organisation's policy: ask its administrator to allow Mio.");

export const offBySetting = (site: Site, files: ConfigFile[], switches: Switch[]): Message[] =>
  findOff(contentsOf(site, files), switches);

export const offByPolicy = (site: Site, files: ConfigFile[], switches: Switch[]): Message[] =>
  findOff(contentsOf(site, files), switches, ASK_ADMINISTRATOR);

/** `settingsIn` is for a host that keeps its settings inside one of the policy's values. */
export function offByDevice(
  site: Site,
  place: PolicyPlace,
  switches: Switch[],
  settingsIn = (values: Table): unknown => values,
): Message[] {
  const sources = devicePolicies(site.machine, place).map(({ path, values }) => ({ path, values: settingsIn(values) }));
  return findOff(sources, switches, ASK_ADMINISTRATOR);
}

/** The folder of a host's settings for the whole machine. */
export function systemFolder({ machine }: Site, folders: Record<'darwin' | 'win32' | 'linux', string>): string {
  return machine.platform === 'darwin' || machine.platform === 'win32' ? folders[machine.platform] : folders.linux;
}

export const programData = ({ env }: Site): string => env.ProgramData ?? env.PROGRAMDATA ?? 'C:\\ProgramData';

/** `names` are relative to the project. In the home folder they can name the user's own settings, which are left out. */
export function offInProject(site: Site, project: string | undefined, names: string[], switches: Switch[]): Message[] {
  const paths = project ? names.map((name) => join(project, name)) : [];
  return offBySetting(site, paths.filter((path) => dirname(path) !== site.folder).map(jsonFile), switches);
}

/** Gemini CLI and its forks have two files for the whole machine: one that overrides the user's `own`, and defaults. */
export function offBySystem(
  site: Site,
  own: ConfigFile,
  switches: Switch[],
  { name, macName, prefix }: Record<'name' | 'macName' | 'prefix', string>,
): Message[] {
  const folder = systemFolder(site, {
    darwin: `/Library/Application Support/${macName}`,
    win32: join(programData(site), name),
    linux: `/etc/${name}`,
  });
  const overrides = site.env[`${prefix}_SYSTEM_SETTINGS_PATH`] ?? join(folder, 'settings.json');
  const defaults = site.env[`${prefix}_SYSTEM_DEFAULTS_PATH`] ?? join(dirname(overrides), 'system-defaults.json');
  const unset = switches.filter(({ path }) => peekConfig(site, own).get(path) === undefined);
  return [...offByPolicy(site, [jsonFile(overrides)], switches), ...offBySetting(site, [jsonFile(defaults)], unset)];
}
