import { join } from 'node:path';
import { inOneFolder } from '../../adapter/home.ts';
import type { Host } from '../../adapter/host.ts';

export const cursor: Host = {
  label: 'Cursor',
  mark: 'Cu',
  rank: 80,
  command: 'cursor',
  tried: false,
  homes: ({ home }) => [inOneFolder(join(home, '.cursor'))],
  signs: {
    client: /^cursor/i,
    marker: 'CURSOR_AGENT',
    session: 'CURSOR_CONVERSATION_ID',
    workspacesOfCall: (_, env) => env.WORKSPACE_FOLDER_PATHS?.split(',') ?? [],
  },
  reach: { route: 'next-prompt', hearsOnly: 'tool result', continues: true, silenceHours: 1, shared: true },
  writeBack: { file: () => 'AGENTS.md' },
  terminal: { program: 'cursor-agent', resume: (id) => ['--resume', id], begin: (prompt) => [prompt] },
  loadHook: async () => (await import('./hook.ts')).hook,
  loadSetup: async () => (await import('./setup.ts')).setup,
  loadTranscripts: async () => (await import('./transcripts.ts')).transcripts,
};
