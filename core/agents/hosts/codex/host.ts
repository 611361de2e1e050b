import { join } from 'node:path';
import { inOneFolder, namedFolder } from '../../adapter/home.ts';
import type { Host } from '../../adapter/host.ts';
import { firstExisting } from '../../adapter/write-back.ts';
import { textOf } from '../../hooks/payload.ts';
import type { Payload } from '../../hooks/protocol.ts';
import { fields } from '../../turns/fields.ts';

const turnOf = (meta: Payload) => fields(meta['x-codex-turn-metadata']);

export const codex: Host = {
  label: 'Codex',
  mark: 'Cx',
  rank: 20,
  command: 'codex',
  tried: true,
  homes: ({ home, env }) => [inOneFolder(namedFolder(env.CODEX_HOME, home) ?? join(home, '.codex'))],
  signs: {
    client: /^codex/i,
    session: 'CODEX_THREAD_ID',
    rootSession: 'CODEX_SESSION_ID',
    sandbox: 'CODEX_SANDBOX',
    // A sub-agent has a thread of its own, which nobody reads once it has finished.
    sessionOfCall: (meta) => textOf(turnOf(meta).session_id) ?? textOf(meta.threadId),
    workspacesOfCall: (meta) => Object.keys(fields(turnOf(meta).workspaces)),
  },
  reach: {
    route: 'queue',
    queue: { name: 'codex queue', load: async () => (await import('./wake.ts')).wakeCommand },
    silenceHours: 12,
    shared: true,
  },
  writeBack: {
    file: ({ root }) => firstExisting(root, ['AGENTS.override.md'], 'AGENTS.md'),
  },
  terminal: {
    resume: (id) => ['resume', id],
    begin: (prompt) => [prompt],
    variablesFor: ({ config }) => ({ CODEX_HOME: config }),
  },
  memories: {
    layout: {
      folders: /^memories(?:\/extensions(?:\/ad_hoc(?:\/notes)?)?)?$/,
      files: /^memories\/(?:MEMORY|memory_summary|extensions\/ad_hoc\/notes\/[^/]+)\.md$/,
    },
    loadReader: async () => (await import('./memories.ts')).readMemory,
  },
  loadBareRun: async () => (await import('./bare-run.ts')).bareRun,
  loadHook: async () => (await import('./hook.ts')).hook,
  loadSetup: async () => (await import('./setup.ts')).setup,
  loadTranscripts: async () => (await import('./transcripts.ts')).transcripts,
};
