import { join } from 'node:path';
import { inOneFolder, namedFolder } from '../../adapter/home.ts';
import type { Host } from '../../adapter/host.ts';

export const kimi: Host = {
  label: 'Kimi Code',
  mark: 'Km',
  aliases: ['kimi-code'],
  rank: 56,
  command: 'kimi',
  tried: true,
  homes: ({ home, env }) => [inOneFolder(namedFolder(env.KIMI_CODE_HOME, home) ?? join(home, '.kimi-code'))],
  signs: { client: /^kimi-code/i },
  reach: { route: 'next-prompt', silenceHours: 24, hearsOnly: 'prompt' },
  writeBack: { file: () => 'AGENTS.md' },
  terminal: {
    resume: (id) => ['--session', id],
    variablesFor: ({ config }) => ({ KIMI_CODE_HOME: config }),
  },
  loadHook: async () => (await import('./hook.ts')).hook,
  loadSetup: async () => (await import('./setup.ts')).setup,
  loadTranscripts: async () => (await import('./transcripts.ts')).transcripts,
};
