import { join } from 'node:path';
import { inOneFolder, namedFolder } from '../../adapter/home.ts';
import type { Host } from '../../adapter/host.ts';

export const claudeCode: Host = {
  label: 'Claude Code',
  mark: 'Cl',
  aliases: ['claude'],
  rank: 10,
  command: 'claude',
  tried: true,
  homes: ({ home, env }) => [inOneFolder(namedFolder(env.CLAUDE_CONFIG_DIR, home) ?? join(home, '.claude'))],
  signs: {
    client: /^claude(-code)?$/i,
    marker: 'CLAUDECODE',
    session: 'CLAUDE_CODE_SESSION_ID',
    sessionSetOnce: true,
    sandbox: 'SANDBOX_RUNTIME',
  },
  reach: { route: 'waiter', silenceHours: 24 },
  writeBack: { file: () => 'CLAUDE.md' },
  terminal: {
    resume: (id) => ['--resume', id],
    begin: (prompt) => [prompt],
    variablesFor: ({ config }) => ({ CLAUDE_CONFIG_DIR: config }),
  },
  memories: {
    layout: { folders: /^projects(?:\/[^/]+(?:\/memory)?)?$/, files: /^projects\/[^/]+\/memory\/[^/]+\.md$/ },
    loadReader: async () => (await import('./memories.ts')).readMemory,
  },
  loadBareRun: async () => (await import('./bare-run.ts')).bareRun,
  loadHook: async () => (await import('./hook.ts')).hook,
  loadSetup: async () => (await import('./setup.ts')).setup,
  loadTranscripts: async () => (await import('./transcripts.ts')).transcripts,
};
