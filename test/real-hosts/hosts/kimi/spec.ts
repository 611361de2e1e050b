import { hash } from 'node:crypto';
import { basename } from 'node:path';
import { hasTools, KEY, pretty } from '../../rig/spec.ts';

export const spec = {
  host: 'kimi',
  command: 'kimi',
  program: '@moonshot-ai/kimi-code/dist/main.mjs',
  env: () => ({ KIMI_DISABLE_TELEMETRY: '1', KIMI_CODE_NO_AUTO_UPDATE: '1' }),
  files: (url, project) => ({
    [`.kimi-code/workspace-trust/wd_${basename(project)}_${hash('sha256', project).slice(0, 12)}`]: pretty({
      root: project,
      trustedAt: 1,
    }),
    '.kimi-code/config.toml': `default_model = "mock"

[providers.mock]
type = "openai"
base_url = "${url}/v1"
api_key = "${KEY}"

[models.mock]
provider = "mock"
model = "mock-1"
max_context_size = 128000
`,
  }),
  headless: (prompt, resume) => ({ words: ['-p', prompt, ...(resume ? ['--continue'] : [])] }),
  interactive: { words: [], ready: /context: / },
  isAgentRequest: hasTools,
  shellCall: (command) => ({ name: 'Bash', input: { command } }),
  mioCall: (tool, input) => ({ name: `mcp__mio__${tool}`, input }),
};
