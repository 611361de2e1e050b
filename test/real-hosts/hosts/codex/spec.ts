import { KEY } from '../../rig/spec.ts';

export const spec = {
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
};
