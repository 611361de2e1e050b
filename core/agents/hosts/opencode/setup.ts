import { basename, join } from 'node:path';
import type { ConfigDocument } from '../../../base/config-files/document.ts';
import type { Path } from '../../../base/config-files/syntax.ts';
import { isObject } from '../../../base/system/objects.ts';
import {
  type ConfigFile,
  cleared,
  clearedEntry,
  clearedOldRules,
  configPart,
  entryPart,
  jsonFile,
  OLD_SERVER,
  openConfig,
  ownFilePart,
  rulesPart,
  SERVER,
  serverEntry,
  toLaunch,
  USAGE_RULES,
} from '../../adapter/parts.ts';
import type { Part, Setup, Site } from '../../adapter/setup.ts';
import { offByPolicy, offBySetting, programData, type Switch, systemFolder, whenSet } from '../../adapter/switches.ts';
import { pluginSource } from './plugin.ts';

/** 1.x's spelling and 2.x's. Both versions read either. */
const spellings = (name: string): Path[] => [
  ['mcp', name],
  ['mcp', 'servers', name],
];

/** OpenCode merges these two, and 1.x also `config.json`. */
const currentFiles = ({ folder }: Site) => filesIn(folder);

const allFiles = (site: Site) => [...currentFiles(site), jsonFile(join(site.folder, 'config.json'))];

/** An `instructions` list hides those of the other files, so one that holds only Mio's earlier entry must go whole. */
function clearedInstructions(site: Site): Part[] {
  const rules = join(site.folder, 'mio-rules.md');
  const isOurs = (item: unknown) => typeof item === 'string' && basename(item) === basename(rules);
  function remove(document: ConfigDocument): void {
    const index = document.list(['instructions']).findIndex(isOurs);
    if (index < 0) return;
    document.remove(document.list(['instructions']).length === 1 ? ['instructions'] : ['instructions', index]);
  }
  return [rulesPart(rules), ...allFiles(site).map((file) => configPart('old', file, remove, remove))].map(cleared);
}

const ALL_TOOLS = [`${SERVER}*`, `${SERVER}_*`];

const SWITCHES: Switch[] = [
  ...spellings(SERVER).flatMap((path) => [
    whenSet('tools', [...path, 'enabled'], false),
    whenSet('tools', [...path, 'disabled'], true),
  ]),
  ...ALL_TOOLS.flatMap((tools): Switch[] => [
    whenSet('tools', ['tools', tools], false),
    { stops: 'tools', path: ['permission', tools], isOff: (action) => action === 'deny' },
  ]),
];

const filesIn = (folder: string) => ['opencode.json', 'opencode.jsonc'].map((name) => jsonFile(join(folder, name)));

/** Where the entry stands already, else in the file that the user keeps. */
function entryPlace(site: Site): { file: ConfigFile; path: Path } {
  const files = currentFiles(site).filter(({ path }) => site.read(path) !== '');
  const places = files.flatMap((file) => spellings(SERVER).map((path) => ({ file, path })));
  return (
    places.find(({ file, path }) => openConfig(site, file).get(path) !== undefined) ?? {
      file: files.find(({ path }) => site.hasWritten(path)) ?? files[0] ?? jsonFile(join(site.folder, 'opencode.json')),
      path: ['mcp', SERVER],
    }
  );
}

export const setup: Setup = {
  parts(site) {
    const { file, path } = entryPlace(site);
    const { command, args, env } = serverEntry(site);
    const { launch } = site;
    const strays = allFiles(site).flatMap((other) =>
      [...spellings(SERVER), ...spellings(OLD_SERVER), ['mcpServers', OLD_SERVER]]
        .filter((place) => other.path !== file.path || place.join() !== path.join())
        .map((place) => clearedEntry(other, place)),
    );
    return [
      // Without codemode: false, 2.x hides the tools inside its script tool.
      entryPart('server', file, path, {
        type: 'local',
        command: [command, ...args],
        environment: env,
        codemode: false,
      }),
      // The rules travel in the plugin: a new AGENTS.md would hide the user's CLAUDE.md, and a list of ours their list.
      ownFilePart(
        'plugin',
        join(site.folder, 'plugins', 'mio.js'),
        pluginSource({ command: [launch.command, ...launch.args], env: launch.env, rules: USAGE_RULES }),
      ),
      ...clearedInstructions(site),
      ...strays,
      clearedOldRules(join(site.folder, 'AGENTS.md')),
    ];
  },
  server(site) {
    const { file, path } = entryPlace(site);
    const entry = openConfig(site, file).get(path);
    if (!isObject(entry) || !Array.isArray(entry.command)) return undefined;
    return toLaunch({ command: entry.command[0], args: entry.command.slice(1), env: entry.environment });
  },
  restart: 'Restart OpenCode. With 2.x, also run "opencode service stop".',
  homeVariables: ['{env:HOME}'],
  obstacles(site) {
    const { OPENCODE_CONFIG: named } = site.env;
    const managed = systemFolder(site, {
      darwin: '/Library/Application Support/opencode',
      win32: join(programData(site), 'opencode'),
      linux: '/etc/opencode',
    });
    return [
      ...offBySetting(site, [...allFiles(site), ...(named ? [jsonFile(named)] : [])], SWITCHES),
      ...offByPolicy(site, filesIn(managed), SWITCHES),
    ];
  },
  cautions: (site, project) => (project ? offBySetting(site, filesIn(project), SWITCHES) : []),
};
