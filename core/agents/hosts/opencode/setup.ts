import { basename, join } from 'node:path';
import type { ConfigDocument } from '../../../base/config-files/document.ts';
import { say } from '../../../contract/message.ts';
import {
  type ConfigFile,
  cleared,
  clearedEntry,
  clearedOldRules,
  configPart,
  entryPart,
  jsonFile,
  OLD_SERVER,
  ownFilePart,
  pluginOptions,
  rulesPart,
  SERVER,
} from '../../adapter/parts.ts';
import type { Part, Setup, Site } from '../../adapter/setup.ts';
import { offByDevice, offByPolicy, offBySetting } from '../../adapter/switches.ts';
import { pluginSource } from './plugin.ts';
import { entryPlaceAmong, launchAt, localEntry, managedFolder, PROFILE, SWITCHES, spellings } from './setup-entry.ts';

const filesIn = (folder: string): [ConfigFile, ConfigFile] => [
  jsonFile(join(folder, 'opencode.json')),
  jsonFile(join(folder, 'opencode.jsonc')),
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

const entryPlace = (site: Site) => entryPlaceAmong(site, currentFiles(site));

export const setup: Setup = {
  parts(site) {
    const { file, path } = entryPlace(site);
    const strays = allFiles(site).flatMap((other) =>
      [...spellings(SERVER), ...spellings(OLD_SERVER), ['mcpServers', OLD_SERVER]]
        .filter((place) => other.path !== file.path || place.join() !== path.join())
        .map((place) => clearedEntry(other, place)),
    );
    return [
      // Without codemode: false, 2.x hides the tools inside its script tool.
      entryPart('server', file, path, { ...localEntry(site), codemode: false }),
      ownFilePart('plugin', join(site.folder, 'plugins', 'mio.js'), pluginSource(pluginOptions(site))),
      ...clearedInstructions(site),
      ...strays,
      clearedOldRules(join(site.folder, 'AGENTS.md')),
    ];
  },
  server: (site) => launchAt(site, entryPlace(site)),
  restart: say('Restart OpenCode. With 2.x, also run "opencode service stop".'),
  homeVariables: ['{env:HOME}'],
  obstacles(site) {
    const { OPENCODE_CONFIG: named } = site.env;
    return [
      ...offBySetting(site, [...allFiles(site), ...(named ? [jsonFile(named)] : [])], SWITCHES),
      ...offByPolicy(site, filesIn(managedFolder(site)), SWITCHES),
      ...offByDevice(site, PROFILE, SWITCHES),
    ];
  },
  cautions: (site, project) => (project ? offBySetting(site, filesIn(project), SWITCHES) : []),
};
