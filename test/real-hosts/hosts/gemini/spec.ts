import { hasTools, KEY, pretty } from '../../rig/spec.ts';

export const spec = {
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
};
