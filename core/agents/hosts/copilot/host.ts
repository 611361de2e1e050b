import { join } from 'node:path';
import { inOneFolder, namedFolder } from '../../adapter/home.ts';
import type { Host } from '../../adapter/host.ts';

export const copilot: Host = {
  label: 'Copilot CLI',
  mark: 'Co',
  aliases: ['copilot-cli'],
  rank: 52,
  command: 'copilot',
  tried: true,
  homes: ({ home, env }) => [inOneFolder(namedFolder(env.COPILOT_HOME, home) ?? join(home, '.copilot'))],
  signs: { client: /^(github-)?copilot/i, marker: 'COPILOT_CLI', session: 'COPILOT_AGENT_SESSION_ID' },
  reach: { route: 'next-prompt', continues: true, silenceHours: 24 },
  writeBack: { file: () => 'AGENTS.md' },
  terminal: {
    resume: (id) => ['--resume', id],
    begin: (prompt) => ['--interactive', prompt],
    variablesFor: ({ config }) => ({ COPILOT_HOME: config }),
  },
  loadHook: async () => (await import('./hook.ts')).hook,
  loadSetup: async () => (await import('./setup.ts')).setup,
  loadTranscripts: async () => (await import('./transcripts.ts')).transcripts,
};
