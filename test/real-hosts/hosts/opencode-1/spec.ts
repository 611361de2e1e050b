import { hasTools, KEY, pretty } from '../../rig/spec.ts';

export function opencode(program, shellCall) {
  return {
    host: 'opencode',
    command: 'opencode',
    program,
    env: (_, home) => ({
      npm_config_offline: 'true',
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      // Its own list of every provider's models takes seconds to load.
      OPENCODE_MODELS_PATH: `${home}/no-models.json`,
      OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
    }),
    files: (url) => ({
      'no-models.json': '{}',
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
  };
}

export const spec = opencode(`opencode-linux-${process.arch}/bin/opencode`, (command) => ({
  name: 'bash',
  input: { command, description: 'Run a command' },
}));
