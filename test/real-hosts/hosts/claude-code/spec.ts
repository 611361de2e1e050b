import { hasTools, KEY, pretty } from '../../rig/spec.ts';

export const spec = {
  host: 'claude-code',
  command: 'claude',
  program: `@anthropic-ai/claude-code-linux-${process.arch}/claude`,
  env: (url) => ({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: KEY, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' }),
  files: (_, project) => ({
    '.claude.json': pretty({
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [KEY], rejected: [] },
      projects: { [project]: { hasTrustDialogAccepted: true } },
    }),
    '.claude/settings.json': pretty({ permissions: { allow: ['Bash', 'Read', 'Edit', 'Write'] } }),
  }),
  headless: (prompt, resume) => ({
    words: ['-p', prompt, '--permission-mode', 'manual', ...(resume ? ['--continue'] : [])],
  }),
  interactive: { words: ['--permission-mode', 'manual'], ready: /^❯/m },
  isAgentRequest: hasTools,
  shellCall: (command) => ({ name: 'Bash', input: { command } }),
  mioCall: (tool, input) => ({ name: `mcp__mio__${tool}`, input }),
};
