import { join } from 'node:path';
import { inOneFolder, namedFolder, type Surroundings } from '../../adapter/home.ts';
import type { Host } from '../../adapter/host.ts';

const EDITIONS = ['Code', 'Code - Insiders'];

function applicationData({ home, env, platform }: Surroundings): string {
  if (platform === 'darwin') return join(home, 'Library', 'Application Support');
  if (platform === 'win32') return namedFolder(env.APPDATA, home) ?? join(home, 'AppData', 'Roaming');
  return namedFolder(env.XDG_CONFIG_HOME, home) ?? join(home, '.config');
}

export const vscode: Host = {
  label: 'VS Code',
  mark: 'VS',
  aliases: ['copilot-chat'],
  rank: 90,
  command: 'code',
  tried: false,
  homes: (surroundings) => EDITIONS.map((name) => inOneFolder(join(applicationData(surroundings), name, 'User'))),
  signs: {
    client: /^Visual Studio Code/i,
    marker: 'COPILOT_AGENT',
    // The sessions of other agents that run in its window are named by a URI.
    sessionOfCall: ({ 'vscode.conversationId': id }) =>
      typeof id === 'string' && /^[\w-]+$/.test(id) ? id : undefined,
  },
  reach: { route: 'next-prompt', continues: true, silenceHours: 1, shared: true },
  writeBack: { file: () => 'AGENTS.md' },
  terminal: null,
  loadHook: async () => (await import('./hook.ts')).hook,
  loadSetup: async () => (await import('./setup.ts')).setup,
  loadTranscripts: async () => (await import('./transcripts.ts')).transcripts,
};
