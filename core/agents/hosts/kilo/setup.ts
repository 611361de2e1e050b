import { join } from 'node:path';
import { say } from '../../../contract/message.ts';
import { type ConfigFile, entryPart, jsonFile, ownFilePart, pluginOptions } from '../../adapter/parts.ts';
import type { Setup, Site } from '../../adapter/setup.ts';
import { offByDevice, offByPolicy, offBySetting } from '../../adapter/switches.ts';
import { forkPluginSource } from '../opencode/plugin.ts';
import { entryPlaceAmong, launchAt, localEntry, managedFolder, PROFILE, SWITCHES } from '../opencode/setup-entry.ts';

/** Kilo merges them all. */
function filesIn(folder: string): [ConfigFile, ...ConfigFile[]] {
  const named = (name: string) => jsonFile(join(folder, name));
  return [named('kilo.json'), ...['kilo.jsonc', 'opencode.json', 'opencode.jsonc'].map(named)];
}

const entryPlace = (site: Site) => entryPlaceAmong(site, filesIn(site.folder));

export const setup: Setup = {
  parts(site) {
    const { file, path } = entryPlace(site);
    const plugin = forkPluginSource('kilo', 'KILO_SESSION_ID', pluginOptions(site));
    return [
      entryPart('server', file, path, localEntry(site)),
      ownFilePart('plugin', join(site.folder, 'plugins', 'mio.js'), plugin),
    ];
  },
  server: (site) => launchAt(site, entryPlace(site)),
  restart: say('Restart Kilo Code.'),
  homeVariables: ['{env:HOME}'],
  obstacles(site) {
    const { KILO_CONFIG: file, KILO_CONFIG_DIR: folder } = site.env;
    const own = [...filesIn(site.folder), jsonFile(join(site.folder, 'config.json'))];
    const named = [...(file ? [jsonFile(file)] : []), ...(folder && folder !== site.folder ? filesIn(folder) : [])];
    return [
      ...offBySetting(site, [...own, ...named], SWITCHES),
      ...offByPolicy(site, filesIn(managedFolder(site)), SWITCHES),
      ...offByDevice(site, PROFILE, SWITCHES),
    ];
  },
  cautions(site, project) {
    const folders = project ? [project, join(project, '.kilo'), join(project, '.kilocode')] : [];
    return offBySetting(site, folders.flatMap(filesIn), SWITCHES);
  },
};
