import { globSync, lstatSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { worded } from '../../../core/contract/message.ts';
import { installHost } from '../../../core/manage/install/install.ts';

export const SECRET = 'neighbours-private-value';

const VSCODE = '.config/Code/User';
const server = { command: 'other', env: { OTHER_LICENCE: SECRET } };
const pretty = (value, indent = 2) => `${JSON.stringify(value, null, indent)}\n`;
const ownHook = (event) => ({ [event]: [{ hooks: [{ type: 'command', command: 'say done' }] }] });

/** What a user of each host might have before Mio comes. The first file takes the MCP entry. */
export const LIVED_IN = {
  'claude-code': {
    '.claude.json': JSON.stringify({ numStartups: 4, mcpServers: { other: server }, userID: SECRET }),
    '.claude/settings.json': `\ufeff${pretty({ permissions: { allow: ['Bash(ls)'] }, hooks: ownHook('Stop') }, 4)}`,
    '.claude/CLAUDE.md': '# 我的规则\n',
  },
  codex: {
    '.codex/config.toml': `# mine\r\nmodel = "x"\r\n\r\n[mcp_servers.other]\r\ncommand = 'C:\\x'\r\nenv = { K = "${SECRET}" }`,
    '.codex/hooks.json': pretty({ hooks: ownHook('Stop') }, '\t'),
    '.codex/AGENTS.md': Buffer.from('R\xe8gles\r\n', 'latin1'),
  },
  gemini: {
    '.gemini/settings.json': `{\n  // mine\n  "mcpServers": {},\n  "apiLicence": "${SECRET}" // paid\n}\n`,
    '.gemini/GEMINI.md': '',
  },
  opencode: {
    '.config/opencode/opencode.jsonc': `{\n  "mcp": { /* none */ },\n  "instructions": ["a.md"],\n  "key": "${SECRET}",\n}`,
  },
  kilo: { '.config/kilo/kilo.jsonc': `{\n  // mine\n  "key": "${SECRET}",\n}` },
  kimi: {
    '.kimi-code/mcp.json': pretty({ mcpServers: { other: server } }),
    '.kimi-code/config.toml':
      '# mine\r\n[[hooks]]\r\nevent = "Stop"\r\ncommand = "say done"\r\n\r\n[models.x]\r\nmodel = "x"',
  },
  cline: {
    '.cline/data/settings/cline_mcp_settings.json': pretty({ mcpServers: { other: server } }),
    '.cline/hooks/TaskComplete.bash': 'say done\n',
  },
  pi: { '.pi/agent/mcp.json': pretty({ mcpServers: { other: server } }) },
  workbuddy: {
    '.workbuddy/mcp.json': pretty({ mcpServers: { other: server } }),
    '.workbuddy/mcp-approvals.json': '{"abc::other":1700000000000}',
    '.workbuddy/settings.json': pretty({ credentials: SECRET }),
    '.workbuddy-ai/mcp.json': '{\n}',
  },
  hermes: {
    '.hermes/config.yaml': `# mine\nmodel:   x   # wide\nmcp_servers: {other: {command: x, env: {K: ${SECRET}}}}\nhooks:\n    pre_llm_call:\n    - command: say\n`,
    '.hermes/profiles/work/config.yaml': 'hooks: {}\r\n',
  },
  copilot: {
    '.copilot/mcp-config.json': pretty({ mcpServers: { other: server } }),
    '.copilot/hooks/mine.json': pretty({ version: 1, hooks: { agentStop: [{ bash: 'say done' }] } }),
  },
  qwen: {
    '.qwen/settings.json': `{\n  // mine\n  "env": { "KEY": "${SECRET}" },\n  "permissions": { "allow": ["edit"] }\n}\n`,
  },
  vscode: {
    [`${VSCODE}/mcp.json`]: pretty({ servers: { other: server }, inputs: [] }, '\t'),
    [`${VSCODE}/settings.json`]: `{\n    // mine\n    "editor.fontSize": 14,\n    "licence": "${SECRET}",\n}`,
  },
  cursor: {
    '.cursor/mcp.json': pretty({ mcpServers: { other: server } }),
    '.cursor/hooks.json': pretty({ version: 1, hooks: { stop: [{ command: 'say done' }] } }),
  },
};

export function settleIn(box, host) {
  return Object.entries(LIVED_IN[host]).map(([path, content]) => box.write(path, content));
}

/** Every file and folder in the home, except Mio's own and the project, with its mode and bytes. */
export function snapshot({ home }) {
  const paths = globSync(['.*', '.*/**', '.*/**/.*', '*', '*/**'], { cwd: home }).filter(
    (path) => !/^(\.mio-intelligence|shop-api)/.test(path),
  );
  return Object.fromEntries(
    paths.sort().map((path) => {
      const file = join(home, path);
      const stats = lstatSync(file);
      const content = stats.isSymbolicLink() ? readlinkSync(file) : stats.isFile() && readFileSync(file, 'latin1');
      return [path, [stats.mode.toString(8), content]];
    }),
  );
}

/** Edits the files without starting a runtime. */
export const install = (box, host, choices = {}) => installHost(box.mio, box.env, { host, ...choices }).then(worded);

export const read = (box, path) => readFileSync(join(box.home, path), 'utf8');
export const readJson = (box, path) => JSON.parse(read(box, path).replace(/^\ufeff/, ''));

export async function statusOf(box, host) {
  const { hosts } = await box.invoke('hosts.list');
  return hosts.find((status) => status.host === host);
}
