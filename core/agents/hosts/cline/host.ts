import { join } from 'node:path';
import { namedFolder } from '../../adapter/home.ts';
import type { Host } from '../../adapter/host.ts';

export const cline: Host = {
  label: 'Cline',
  mark: 'Cn',
  rank: 55,
  command: 'cline',
  tried: true,
  homes({ home, env }) {
    const config = namedFolder(env.CLINE_DIR, home) ?? join(home, '.cline');
    return [{ config, data: namedFolder(env.CLINE_DATA_DIR, home) ?? join(config, 'data') }];
  },
  signs: { client: /^@?cline/i },
  // Its interactive sessions all run in one background hub.
  reach: { route: 'next-prompt', silenceHours: 12, shared: true, hearsOnly: 'tool result' },
  writeBack: { file: () => 'AGENTS.md' },
  terminal: {
    resume: (id) => ['--id', id],
    begin: (prompt) => ['--tui', prompt],
    variablesFor: ({ config, data }) => ({ CLINE_DIR: config, CLINE_DATA_DIR: data }),
  },
  loadHook: async () => (await import('./hook.ts')).hook,
  loadSetup: async () => (await import('./setup.ts')).setup,
  loadTranscripts: async () => (await import('./transcripts.ts')).transcripts,
};
