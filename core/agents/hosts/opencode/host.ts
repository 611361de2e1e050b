import { dirname } from 'node:path';
import { inXdgFolders } from '../../adapter/home.ts';
import type { Host } from '../../adapter/host.ts';
import { firstExisting } from '../../adapter/write-back.ts';
import { textOf } from '../../hooks/payload.ts';

export const opencode: Host = {
  label: 'OpenCode',
  mark: 'Oc',
  rank: 40,
  command: 'opencode',
  tried: true,
  homes: (surroundings) => [inXdgFolders('opencode', surroundings)],
  signs: {
    client: /^opencode/i,
    marker: 'OPENCODE',
    session: 'OPENCODE_SESSION_ID',
    sessionOfCall: (meta) => textOf(meta['ai.opencode/sessionID']),
  },
  reach: { route: 'plugin', silenceHours: 12, shared: true },
  writeBack: {
    file: ({ root }) => firstExisting(root, ['AGENTS.md', 'CLAUDE.md'], 'AGENTS.md'),
  },
  terminal: {
    resume: (id) => ['--session', id],
    begin: (prompt) => ['--prompt', prompt],
    variablesFor: ({ config, data }) => ({ XDG_CONFIG_HOME: dirname(config), XDG_DATA_HOME: dirname(data) }),
  },
  loadBareRun: async () => (await import('./bare-run.ts')).bareRun,
  loadHook: async () => (await import('./hook.ts')).hook,
  loadSetup: async () => (await import('./setup.ts')).setup,
  loadTranscripts: async () => (await import('./transcripts.ts')).transcripts,
};
