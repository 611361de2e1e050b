import { hasTools, KEY, pretty } from '../../rig/spec.ts';

export const spec = {
  host: 'qwen',
  command: 'qwen',
  program: '@qwen-code/qwen-code/cli-entry.js',
  env: (url) => ({ OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: KEY, OPENAI_MODEL: 'mock-1' }),
  files: () => ({
    '.qwen/settings.json': pretty({
      security: { auth: { selectedType: 'openai' } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false },
      ui: { enableFollowupSuggestions: false },
      memory: { enableManagedAutoMemory: false },
      tools: { approvalMode: 'default' },
      permissions: { allow: ['run_shell_command', 'edit', 'write_file'] },
    }),
  }),
  headless: (prompt, resume) => ({ words: ['-p', prompt, ...(resume ? ['--continue'] : [])] }),
  interactive: { words: [], ready: /Type your message/ },
  isAgentRequest: hasTools,
  // On a busy machine it loses what a command prints just before it exits.
  shellCall: (command) => ({ name: 'run_shell_command', input: { command: `trap 'sleep 1' EXIT; ${command}` } }),
  mioCall: (tool, input) => ({ name: `mcp__mio__${tool}`, input }),
};
