import { join, matchesGlob } from 'node:path';
import type { ConfigDocument } from '../../../base/config-files/document.ts';
import { type Table, valueAt } from '../../../base/config-files/syntax.ts';
import { toml } from '../../../base/config-files/toml.ts';
import { say } from '../../../contract/message.ts';
import { hookCommand, isMioHook } from '../../adapter/hook-parts.ts';
import {
  configPart,
  jsonFile,
  rulesPart,
  SERVER,
  serverIn,
  serverParts,
  strictJsonObstacle,
} from '../../adapter/parts.ts';
import type { Part, Setup, Site } from '../../adapter/setup.ts';
import { offBySetting, offInProject, whenListed, whenSet } from '../../adapter/switches.ts';
import { hook } from './hook.ts';

const serversFile = ({ folder }: Site) => jsonFile(join(folder, 'mcp.json'));
const configFile = ({ folder }: Site) => ({ path: join(folder, 'config.toml'), syntax: toml });

const SERVER_SWITCHES = [whenSet('tools', ['mcpServers', SERVER, 'enabled'], false)];

const coversMio = (pattern: unknown) =>
  ['memory_query', 'wait'].every((tool) => matchesGlob(`mcp__${SERVER}__${tool}`, `${pattern}`));
const deniesMio = (rule: unknown) => valueAt(rule, ['decision']) === 'deny' && coversMio(valueAt(rule, ['pattern']));

const CONFIG_SWITCHES = [
  whenListed('tools', ['permission', 'rules'], deniesMio),
  whenListed('tools', ['tools', 'disabled'], coversMio),
];

/** All events share one list. */
function arrange(document: ConfigDocument, wanted: Table[]): void {
  const places = document.list(['hooks']).flatMap((entry, index) => (isMioHook(entry) ? [index] : []));
  const placeOf = ({ event }: Table) => places.find((index) => document.get(['hooks', index, 'event']) === event);
  const kept = wanted.map(placeOf);
  for (const [position, entry] of wanted.entries()) {
    const index = kept[position];
    if (index === undefined) document.append(['hooks'], entry);
    else document.merge(['hooks', index], entry);
  }
  for (const index of places.filter((place) => !kept.includes(place)).reverse()) document.remove(['hooks', index]);
}

function hooksPart(site: Site): Part {
  // Any key but these four makes Kimi reject its settings.
  const entries = hook.events.map((event) => ({
    event: event.name,
    ...(event.matcher && { matcher: event.matcher }),
    command: hookCommand(site, event, 'unknown'),
    timeout: event.timeoutSeconds,
  }));
  return configPart(
    'hooks',
    configFile(site),
    (document) => arrange(document, entries),
    (document) => arrange(document, []),
  );
}

export const setup: Setup = {
  parts: (site) => [
    ...serverParts(site, serversFile(site), 'mcpServers'),
    hooksPart(site),
    rulesPart(join(site.folder, 'AGENTS.md')),
  ],
  server: (site) => serverIn(site, serversFile(site), 'mcpServers'),
  restart: say('Restart Kimi Code.'),
  obstacles: (site) => [
    strictJsonObstacle(site, serversFile(site)),
    ...offBySetting(site, [serversFile(site)], SERVER_SWITCHES),
    ...offBySetting(site, [configFile(site)], CONFIG_SWITCHES),
  ],
  cautions: (site, project) => offInProject(site, project, ['.kimi-code/mcp.json'], SERVER_SWITCHES),
};
