import { basename, join } from 'node:path';
import { readTextFile } from '../../../base/config-files/text-file.ts';
import { say } from '../../../contract/message.ts';
import { commandHooksPart, isMioHook } from '../../adapter/hook-parts.ts';
import {
  BRACED_HOME,
  clearedOldRules,
  jsonFile,
  openConfig,
  ownFilePart,
  rulesPart,
  SERVER,
  serverIn,
  serverParts,
  strictJsonObstacle,
  toolsToApprove,
} from '../../adapter/parts.ts';
import type { Part, Setup, Site } from '../../adapter/setup.ts';
import {
  offBySetting,
  offBySystem,
  offInProject,
  type Switch,
  serverLists,
  whenListed,
  whenSet,
} from '../../adapter/switches.ts';
import { hook } from './hook.ts';

const settingsFile = ({ folder }: Site) => jsonFile(join(folder, 'settings.json'));
/** Written by "gemini mcp disable". */
const enablementFile = ({ folder }: Site) => jsonFile(join(folder, 'mcp-server-enablement.json'));

/** The user may have renamed the file that Gemini reads its rules from. */
function rulesFile(site: Site): string {
  const names = [openConfig(site, settingsFile(site)).get(['context', 'fileName'])].flat();
  const [chosen] = names.filter((name) => typeof name === 'string' && /\.md$/i.test(name));
  return join(site.folder, chosen && !names.includes('GEMINI.md') ? basename(`${chosen}`) : 'GEMINI.md');
}

/** Without it a headless run hides the tools from the model. `"trust": true` would approve commands too. */
function policyPart(site: Site): Part {
  const file = join(site.folder, 'policies', 'mio.toml');
  const allows = (tool: string) => `toolName = "${tool}"\ndecision = "allow"\n`;
  const tools = toolsToApprove(site, (tool) => site.read(file).replaceAll('\r\n', '\n').includes(allows(tool)));
  const rules = tools.map((tool) => `[[rule]]\nmcpName = "${SERVER}"\n${allows(tool)}priority = 100\n`);
  const notice = '# Written by "mio install gemini". Tools that run commands are left for Gemini to ask about.';
  return ownFilePart('approvals', file, rules.length > 0 ? [notice, ...rules].join('\n') : '');
}

const SWITCHES: Switch[] = [
  whenSet('hooks', ['hooksConfig', 'enabled'], false),
  whenListed('hooks', ['hooksConfig', 'disabled'], (command) => isMioHook({ command })),
  whenSet('tools', ['admin', 'mcp', 'enabled'], false),
  ...serverLists((name) => name === SERVER),
];

export const setup: Setup = {
  parts: (site) => [
    ...serverParts(site, settingsFile(site), 'mcpServers'),
    commandHooksPart(site, settingsFile(site), hook.events, { windowsShell: 'powershell', perSecond: 1000 }),
    policyPart(site),
    rulesPart(rulesFile(site)),
    clearedOldRules(join(site.folder, 'GEMINI.md')),
  ],
  server: (site) => serverIn(site, settingsFile(site), 'mcpServers'),
  homeVariables: ['$HOME', BRACED_HOME],
  restart: say('Restart Gemini CLI. It uses Mio only in folders that you have trusted.'),
  obstacles(site) {
    const file = settingsFile(site);
    return [
      strictJsonObstacle(site, file, true),
      readTextFile(file.path)?.mark === 'utf-8' &&
        say('{path} starts with a byte order mark, which Gemini rejects. Remove it.', { path: file.path }),
      ...offBySetting(site, [file], SWITCHES),
      ...offBySetting(site, [enablementFile(site)], [whenSet('tools', [SERVER, 'enabled'], false)]),
      ...offBySystem(site, file, SWITCHES, { name: 'gemini-cli', macName: 'GeminiCli', prefix: 'GEMINI_CLI' }),
    ];
  },
  cautions: (site, project) => offInProject(site, project, ['.gemini/settings.json'], SWITCHES),
};
