// Written by "npm run docs" from core/agents/hosts/list.ts.
export const HOST_CARDS = {
  'claude-code': { label: 'Claude Code', mark: 'Cl', aliases: ['claude'] },
  codex: { label: 'Codex', mark: 'Cx', aliases: [] },
  gemini: { label: 'Gemini CLI', mark: 'Ge', aliases: [] },
  kilo: { label: 'Kilo Code', mark: 'Kl', aliases: ['kilocode', 'kilo-code'] },
  opencode: { label: 'OpenCode', mark: 'Oc', aliases: [] },
  pi: { label: 'pi', mark: 'π', aliases: [] },
  copilot: { label: 'Copilot CLI', mark: 'Co', aliases: ['copilot-cli'] },
  qwen: { label: 'Qwen Code', mark: 'Qw', aliases: ['qwen-code'] },
  cline: { label: 'Cline', mark: 'Cn', aliases: [] },
  kimi: { label: 'Kimi Code', mark: 'Km', aliases: ['kimi-code'] },
  workbuddy: { label: 'WorkBuddy', mark: 'Wb', aliases: [] },
  hermes: { label: 'Hermes', mark: 'He', aliases: [] },
  cursor: { label: 'Cursor', mark: 'Cu', aliases: [] },
  vscode: { label: 'VS Code', mark: 'VS', aliases: ['copilot-chat'] },
} as const;
