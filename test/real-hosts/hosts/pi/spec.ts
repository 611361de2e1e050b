import { hasTools, KEY, pretty } from '../../rig/spec.ts';

export const spec = {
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
};
