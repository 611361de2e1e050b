import { dirname, join } from 'node:path';
import { inOneFolder, namedFolder } from '../../adapter/home.ts';
import type { Host } from '../../adapter/host.ts';

export const gemini: Host = {
  label: 'Gemini CLI',
  mark: 'Ge',
  rank: 30,
  command: 'gemini',
  tried: true,
  homes: ({ home, env }) => [inOneFolder(join(namedFolder(env.GEMINI_CLI_HOME, home) ?? home, '.gemini'))],
  signs: { client: /^gemini/i, marker: 'GEMINI_CLI', session: 'GEMINI_SESSION_ID' },
  reach: { route: 'next-prompt', continues: true, silenceHours: 24 },
  writeBack: { file: () => 'GEMINI.md' },
  terminal: {
    resume: (id) => ['--resume', id],
    begin: (prompt) => ['--prompt-interactive', prompt],
    variablesFor: ({ config }) => ({ GEMINI_CLI_HOME: dirname(config) }),
    inTranscriptPath: (id) => `-${id.slice(0, 8)}.json`,
  },
  memories: {
    layout: { folders: /^tmp(?:\/[^/]+(?:\/memory)?)?$/, files: /^(?:GEMINI|tmp\/[^/]+\/memory\/[^/.][^/]*)\.md$/ },
    loadReader: async () => (await import('./memories.ts')).readMemory,
  },
  loadBareRun: async () => (await import('./bare-run.ts')).bareRun,
  loadHook: async () => (await import('./hook.ts')).hook,
  loadSetup: async () => (await import('./setup.ts')).setup,
  loadTranscripts: async () => (await import('./transcripts.ts')).transcripts,
};
