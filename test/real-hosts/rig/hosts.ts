// How to point each real host at the scripted model, and how its model spells a tool call.

const KEY = 'dummy';
const hasTools = (body) => body.tools?.length > 0;
const pretty = (value) => `${JSON.stringify(value, null, 2)}\n`;

function opencode(program, shellCall, more = {}) {
  return {
    host: 'opencode',
    command: 'opencode',
    program,
    env: () => ({
      npm_config_offline: 'true',
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
    }),
    files: (url) => ({
      '.config/opencode/opencode.json': pretty({
        $schema: 'https://opencode.ai/config.json',
        model: 'mock/mock-1',
        provider: {
          mock: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: `${url}/v1`, apiKey: KEY },
            models: { 'mock-1': { limit: { context: 128_000, output: 4096 } } },
          },
        },
      }),
    }),
    // A prompt given as an argument gains literal quotes.
    headless: (prompt, resume) => ({
      words: ['run', '--format', 'json', ...(resume ? ['--continue'] : [])],
      input: prompt,
    }),
    interactive: { words: [], ready: /Ask anything/ },
    isAgentRequest: hasTools,
    shellCall,
    mioCall: (tool, input) => ({ name: `mio_${tool}`, input }),
    ...more,
  };
}

export const REAL_HOSTS = {
  'claude-code': {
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
  },

  codex: {
    host: 'codex',
    command: 'codex',
    program: '@openai/codex/bin/codex.js',
    env: () => ({ MOCK_API_KEY: KEY }),
    files: (url, project) => ({
      '.codex/config.toml': `model_provider = "mock"
approval_policy = "never"
sandbox_mode = "danger-full-access"
check_for_update_on_startup = false

[model_providers.mock]
name = "mock"
base_url = "${url}/v1"
wire_api = "responses"
env_key = "MOCK_API_KEY"

[projects.${JSON.stringify(project)}]
trust_level = "trusted"
`,
    }),
    headless: (prompt, resume) => ({ words: ['exec', ...(resume ? ['resume', '--last'] : []), prompt] }),
    interactive: { words: [], ready: /^› /m },
    isAgentRequest: (body) => !body.text?.format,
    shellCall: (cmd) => ({ name: 'exec', input: `text(await tools.exec_command(${JSON.stringify({ cmd })}));` }),
    mioCall: (tool, input) => ({
      name: 'exec',
      input: `text(await tools.mcp__mio__${tool}(${JSON.stringify(input)}));`,
    }),
  },

  gemini: {
    host: 'gemini',
    command: 'gemini',
    program: '@google/gemini-cli/bundle/gemini.js',
    env: (url) => ({ GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: KEY, GEMINI_CLI_NO_RELAUNCH: 'true' }),
    files: (_, project) => ({
      '.gemini/settings.json': pretty({
        security: { auth: { selectedType: 'gemini-api-key' } },
        privacy: { usageStatisticsEnabled: false },
        tools: { allowed: ['run_shell_command', 'replace', 'write_file'] },
      }),
      '.gemini/trustedFolders.json': pretty({ [project]: 'TRUST_FOLDER' }),
    }),
    headless: (prompt, resume) => ({ words: ['-p', prompt, ...(resume ? ['--resume', 'latest'] : [])] }),
    interactive: { words: [], ready: /Type your message/ },
    isAgentRequest: hasTools,
    shellCall: (command) => ({ name: 'run_shell_command', input: { command } }),
    mioCall: (tool, input) => ({ name: `mcp_mio_${tool}`, input }),
  },

  'opencode-1': opencode(`opencode-linux-${process.arch}/bin/opencode`, (command) => ({
    name: 'bash',
    input: { command, description: 'Run a command' },
  })),

  'opencode-2': opencode(`@opencode/cli-linux-${process.arch}/bin/opencode`, (command) => ({
    name: 'shell',
    input: { command },
  })),

  pi: {
    host: 'pi',
    command: 'pi',
    program: '@earendil-works/pi-coding-agent/dist/bundle/cli.js',
    env: () => ({ PI_OFFLINE: '1' }),
    files: (url) => ({
      '.pi/agent/models.json': pretty({
        providers: {
          mock: { baseUrl: `${url}/v1`, api: 'openai-completions', apiKey: KEY, models: [{ id: 'mock-1' }] },
        },
      }),
      '.pi/agent/settings.json': pretty({ defaultProvider: 'mock', defaultModel: 'mock-1' }),
    }),
    headless: (prompt, resume) => ({ words: ['-p', prompt, ...(resume ? ['--continue'] : [])] }),
    interactive: { words: [], ready: /mock-1/ },
    isAgentRequest: hasTools,
    shellCall: (command) => ({ name: 'bash', input: { command } }),
    mioCall: (tool, input) => ({ name: `mcp__mio__${tool}`, input }),
  },
};
