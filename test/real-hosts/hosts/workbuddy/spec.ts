import { hasTools, KEY, pretty } from '../../rig/spec.ts';

// The app is closed, so this is its engine, CodeBuddy Code, working in the app's folder.
export const spec = {
  host: 'workbuddy',
  command: 'codebuddy',
  program: '@tencent-ai/agent-sdk/cli/dist/codebuddy-headless.js',
  env: (url, home) => ({
    CODEBUDDY_CONFIG_DIR: `${home}/.workbuddy`,
    CODEBUDDY_API_KEY: KEY,
    CODEBUDDY_BASE_URL: `${url}/v1`,
    CODEBUDDY_SKIP_BUILTIN_MARKETPLACE: '1',
    CODEBUDDY_REMOTE_CONFIG_DISABLED: '1',
    DISABLE_AUTOUPDATER: '1',
    DISABLE_TELEMETRY: '1',
  }),
  files: (url) => ({
    '.workbuddy/models.json': pretty({
      models: [
        { id: 'mock-1', name: 'mock-1', url: `${url}/v1/chat/completions`, apiKey: KEY, supportsToolCall: true },
      ],
    }),
    '.workbuddy/settings.json': pretty({ model: 'mock-1' }),
  }),
  headless: (prompt, resume) => ({
    words: ['-p', prompt, '--permission-mode', 'bypassPermissions', ...(resume ? ['--continue'] : [])],
  }),
  isAgentRequest: hasTools,
  shellCall: (command) => ({ name: 'Bash', input: { command } }),
  mioCall: (tool, input) => ({ name: 'DeferExecuteTool', input: { toolName: `mcp__mio__${tool}`, params: input } }),
};
