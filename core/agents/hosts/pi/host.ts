import { join } from 'node:path';
import { inOneFolder, namedFolder } from '../../adapter/home.ts';
import type { Host } from '../../adapter/host.ts';
import { firstExisting } from '../../adapter/write-back.ts';

export const pi: Host = {
  label: 'pi',
  mark: 'π',
  rank: 50,
  command: 'pi',
  tried: true,
  homes: ({ home, env }) => [inOneFolder(namedFolder(env.PI_CODING_AGENT_DIR, home) ?? join(home, '.pi', 'agent'))],
  signs: { client: /^pi$/i, marker: 'PI_CODING_AGENT', session: 'PI_SESSION_ID' },
  reach: { route: 'plugin', silenceHours: 24 },
  writeBack: {
    file: ({ root }) => firstExisting(root, ['AGENTS.override.md', 'AGENTS.md', 'CLAUDE.md'], 'AGENTS.md'),
  },
  terminal: {
    resume: (id) => ['--session', id],
    begin: (prompt) => [prompt],
    variablesFor: ({ config }) => ({ PI_CODING_AGENT_DIR: config }),
  },
  loadBareRun: async () => (await import('./bare-run.ts')).bareRun,
  loadHook: async () => (await import('./hook.ts')).hook,
  loadSetup: async () => (await import('./setup.ts')).setup,
  loadTranscripts: async () => (await import('./transcripts.ts')).transcripts,
};
