import { join } from 'node:path';
import { programFolder } from '../../rig/programs.ts';
import { hasTools, KEY, pretty } from '../../rig/spec.ts';

export const spec = {
  host: 'copilot',
  command: 'copilot',
  program: `@github/copilot-linux-${process.arch}/copilot`,
  env: (url) => ({
    COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
    COPILOT_PROVIDER_API_KEY: KEY,
    COPILOT_MODEL: 'mock-1',
    COPILOT_OFFLINE: 'true',
    COPILOT_AUTO_UPDATE: 'false',
    // It would otherwise unpack itself into each new home.
    COPILOT_PKG_CACHE_HOME: join(programFolder('copilot'), 'unpacked'),
  }),
  files: (_, project) => ({ '.copilot/config.json': pretty({ trustedFolders: [project] }) }),
  headless: (prompt, resume) => ({ words: ['-p', prompt, '--allow-all', ...(resume ? ['--continue'] : [])] }),
  interactive: { words: ['--allow-all'], ready: /\/ commands/ },
  isAgentRequest: hasTools,
  shellCall: (command) => ({ name: 'bash', input: { command, description: 'Run it' } }),
  mioCall: (tool, input) => ({ name: `mio-${tool}`, input }),
};
