import { join } from 'node:path';
import { inOneFolder, namedFolder } from '../../adapter/home.ts';
import type { Host } from '../../adapter/host.ts';

export const workbuddy: Host = {
  label: 'WorkBuddy',
  mark: 'Wb',
  rank: 60,
  command: null,
  tried: false,
  homes: ({ home, env }) => {
    const chosen = namedFolder(env.WORKBUDDY_CONFIG_DIR || env.CODEBUDDY_CONFIG_DIR, home);
    return (chosen ? [chosen] : [join(home, '.workbuddy'), join(home, '.workbuddy-ai')]).map(inOneFolder);
  },
  signs: { client: /^(work|code)buddy/i, session: 'CODEBUDDY_SESSION_ID' },
  reach: { route: 'next-prompt', continues: true, silenceHours: 1, shared: true },
  writeBack: {
    file: ({ day }) => `.workbuddy/memory/${day}.md`,
    dailyHeading: '## Mio 自动摘要',
  },
  terminal: null,
  loadHook: async () => (await import('./hook.ts')).hook,
  loadSetup: async () => (await import('./setup.ts')).setup,
  loadTranscripts: async () => (await import('./transcripts.ts')).transcripts,
};
