import { isAbsolute, join } from 'node:path';
import { isSameFile } from '../../../base/config-files/links.ts';
import type { Path } from '../../../base/config-files/syntax.ts';
import { isObject } from '../../../base/system/objects.ts';
import {
  type ConfigFile,
  clearedEntry,
  clearedOldRules,
  entryPart,
  jsonFile,
  listPart,
  OLD_SERVER,
  openConfig,
  ownFilePart,
  rulesPart,
  SERVER,
  serverEntry,
  switchedOff,
  toLaunch,
} from '../../adapter/parts.ts';
import type { Setup, Site } from '../../adapter/setup.ts';
import { pluginSource } from './plugin.ts';

/** 1.x's spelling and 2.x's. Both versions read either. */
const spellings = (name: string): Path[] => [
  ['mcp', name],
  ['mcp', 'servers', name],
];

/** OpenCode merges these two, and 1.x also `config.json`. */
const currentFiles = ({ folder }: Site) =>
  ['opencode.json', 'opencode.jsonc'].map((name) => jsonFile(join(folder, name)));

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
    // Creating AGENTS.md would switch off the user's CLAUDE.md.
    const rules = join(site.folder, 'mio-rules.md');
    const listed = openConfig(site, file)
      .list(['instructions'])
      .find((item) => typeof item === 'string' && isAbsolute(item) && isSameFile(item, rules));
    const strays = [...currentFiles(site), jsonFile(join(site.folder, 'config.json'))].flatMap((other) =>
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
      ownFilePart(
        'plugin',
        join(site.folder, 'plugins', 'mio.js'),
        pluginSource({ command: [launch.command, ...launch.args], env: launch.env }),
      ),
      rulesPart(rules),
      listPart('rules', file, ['instructions'], [`${listed ?? rules}`]),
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
  obstacles(site) {
    const { file, path } = entryPlace(site);
    return [switchedOff(site, file, [...path, 'enabled'], false), switchedOff(site, file, [...path, 'disabled'], true)];
  },
};
