import { basename, dirname, join } from 'node:path';
import { readTextFile } from '../../../base/config-files/text-file.ts';
import { commandHooksPart, isMioHook } from '../../adapter/hook-parts.ts';
import {
  BRACED_HOME,
  clearedOldRules,
  jsonFile,
  openConfig,
  ownFilePart,
  rulesPart,
  SERVER,
  serverParts,
  strictJsonObstacle,
  switchedOff,
  toLaunch,
  toolsToApprove,
} from '../../adapter/parts.ts';
import type { Part, Setup, Site } from '../../adapter/setup.ts';
import {
  offByPolicy,
  offBySetting,
  programData,
  type Switch,
  systemFolder,
  whenListed,
  whenSet,
} from '../../adapter/switches.ts';
import { hook } from './hook.ts';

const settingsFile = ({ folder }: Site) => jsonFile(join(folder, 'settings.json'));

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
  whenListed('tools', ['mcp', 'excluded'], (name) => name === SERVER),
  {
    stops: 'tools',
    path: ['mcp', 'allowed'],
    fix: `Add "${SERVER}" to that list.`,
    isOff: (names) => Array.isArray(names) && names.length > 0 && !names.includes(SERVER),
  },
];

function systemObstacles(site: Site): string[] {
  const { env } = site;
  const folder = systemFolder(site, {
    darwin: '/Library/Application Support/GeminiCli',
    win32: join(programData(site), 'gemini-cli'),
    linux: '/etc/gemini-cli',
  });
  const overrides = env.GEMINI_CLI_SYSTEM_SETTINGS_PATH ?? join(folder, 'settings.json');
  const defaults = env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH ?? join(dirname(overrides), 'system-defaults.json');
  const unset = SWITCHES.filter(({ path }) => openConfig(site, settingsFile(site)).get(path) === undefined);
  return [...offByPolicy(site, [jsonFile(overrides)], SWITCHES), ...offBySetting(site, [jsonFile(defaults)], unset)];
}

export const setup: Setup = {
  parts: (site) => [
    ...serverParts(site, settingsFile(site), 'mcpServers'),
    commandHooksPart(site, settingsFile(site), hook.events, { windowsShell: 'powershell', perSecond: 1000 }),
    policyPart(site),
    rulesPart(rulesFile(site)),
    clearedOldRules(join(site.folder, 'GEMINI.md')),
  ],
  server: (site) => toLaunch(openConfig(site, settingsFile(site)).get(['mcpServers', SERVER])),
  homeVariables: ['$HOME', BRACED_HOME],
  restart: 'Restart Gemini CLI. It uses Mio only in folders that you have trusted.',
  obstacles(site) {
    const file = settingsFile(site);
    return [
      strictJsonObstacle(site, file, true),
      readTextFile(file.path)?.mark === 'utf-8' &&
        `${file.path} starts with a byte order mark, which Gemini rejects. Remove it.`,
      ...offBySetting(site, [file], SWITCHES),
      // Written by "gemini mcp disable".
      switchedOff(site, jsonFile(join(site.folder, 'mcp-server-enablement.json')), [SERVER, 'enabled'], false),
      ...systemObstacles(site),
    ];
  },
  cautions(site, project) {
    const folder = project && join(project, '.gemini');
    return folder && folder !== site.folder
      ? offBySetting(site, [jsonFile(join(folder, 'settings.json'))], SWITCHES)
      : [];
  },
};
