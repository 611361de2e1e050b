import { hash } from 'node:crypto';
import { join } from 'node:path';
import { ConfigDocument } from '../../../base/config-files/document.ts';
import { say } from '../../../contract/message.ts';
import { commandHooksPart } from '../../adapter/hook-parts.ts';
import type { Launch } from '../../adapter/launcher.ts';
import {
  BRACED_HOME,
  cleared,
  clearedOldRules,
  configPart,
  jsonFile,
  OLD_SERVER,
  openConfig,
  rulesPart,
  SERVER,
  serverEntry,
  serverIn,
  serverParts,
  toLaunch,
} from '../../adapter/parts.ts';
import type { Part, Setup, Site } from '../../adapter/setup.ts';
import { offBySetting, whenSet } from '../../adapter/switches.ts';
import { hook } from './hook.ts';

const serversFile = ({ folder }: Site) => jsonFile(join(folder, 'mcp.json'));
const approvalsFile = ({ folder }: Site) => jsonFile(join(folder, 'mcp-approvals.json'));
const settingsFile = ({ folder }: Site) => jsonFile(join(folder, 'settings.json'));
const entryParts = (site: Site) => serverParts(site, serversFile(site), 'mcpServers', { type: 'stdio' });

/** WorkBuddy's key for a trusted server. Any change of command, arguments or variable names gives another. */
export function approvalKey({ command, args, env }: Launch): string {
  const described = [command, args.toSorted().join(), Object.keys(env).sort().join()].join('|');
  return `${hash('sha256', described)}::${SERVER}`;
}

/** For the entry as an install leaves it, with whatever the user has added to it. */
function currentKey(site: Site): string {
  const { path, syntax } = serversFile(site);
  const text = entryParts(site).reduce((before, part) => part.add(before), site.read(path));
  return approvalKey(toLaunch(new ConfigDocument(path, syntax, text).get(['mcpServers', SERVER])) ?? serverEntry(site));
}

function removeApprovals(document: ConfigDocument, server: string, except?: string): void {
  for (const key of Object.keys(document.get([]) ?? {})) {
    if (key.endsWith(`::${server}`) && key !== except) document.remove([key]);
  }
}

function approvalPart(site: Site, server: string): Part {
  function add(document: ConfigDocument): void {
    const key = currentKey(site);
    if (document.get([key]) === undefined) document.set([key], site.machine.now());
    removeApprovals(document, server, key);
  }
  return configPart('approvals', approvalsFile(site), add, (document) => removeApprovals(document, server));
}

export const setup: Setup = {
  parts: (site) => [
    ...entryParts(site),
    approvalPart(site, SERVER),
    cleared(approvalPart(site, OLD_SERVER)),
    commandHooksPart(site, settingsFile(site), hook.events, { windowsShell: 'git-bash' }),
    rulesPart(join(site.folder, 'CODEBUDDY.md')),
    ...['CODEBUDDY.md', 'AGENTS.md', 'MEMORY.md'].map((name) => clearedOldRules(join(site.folder, name))),
  ],
  server: (site) => serverIn(site, serversFile(site), 'mcpServers'),
  homeVariables: [BRACED_HOME],
  restart: say('Quit WorkBuddy fully and start it again.'),
  approval: (site) =>
    openConfig(site, approvalsFile(site)).get([currentKey(site)]) === undefined
      ? say('WorkBuddy is waiting for Trust: open Connectors > custom connectors and trust "mio".')
      : undefined,
  obstacles: (site) => [
    ...offBySetting(site, [settingsFile(site)], [whenSet('hooks', ['disableAllHooks'], true)]),
    ...offBySetting(site, [serversFile(site)], [whenSet('tools', ['mcpServers', SERVER, 'disabled'], true)]),
  ],
};
