import { hasTools, KEY, pretty } from '../../rig/spec.ts';

const PROVIDER = 'openai-compatible';

export const spec = {
  host: 'cline',
  command: 'cline',
  program: `@cline/cli-linux-${process.arch}/bin/cline`,
  env: () => ({ CLINE_NO_AUTO_UPDATE: '1', CLINE_DISABLE_CLINE_PASS_NOTICE: '1' }),
  files: (url) => ({
    '.cline/data/settings/providers.json': pretty({
      version: 1,
      lastUsedProvider: PROVIDER,
      providers: {
        [PROVIDER]: {
          settings: { provider: PROVIDER, apiKey: KEY, model: 'mock-1', baseUrl: `${url}/v1` },
          updatedAt: '2026-01-01T00:00:00.000Z',
          tokenSource: 'manual',
        },
      },
    }),
  }),
  // With a prompt alone it goes on until the model calls a tool that ends the run.
  headless: (prompt) => ({ words: ['--act', '--auto-approve', 'true', prompt] }),
  interactive: { words: [], ready: /mock-1/ },
  isAgentRequest: hasTools,
  shellCall: (command) => ({ name: 'run_commands', input: { commands: [command] } }),
  mioCall: (tool, input) => ({ name: `mio__${tool}`, input }),
};
