import { existsSync, globSync } from 'node:fs';
import { join } from 'node:path';
import { inOneFolder } from '../../adapter/home.ts';
import type { Host } from '../../adapter/host.ts';
import { firstExisting } from '../../adapter/write-back.ts';
import { mainFolder } from './folder.ts';

export const hermes: Host = {
  label: 'Hermes',
  mark: 'He',
  rank: 70,
  command: 'hermes',
  tried: false,
  homes: (surroundings) => {
    const main = mainFolder(surroundings);
    const profiles = globSync('profiles/*/', { cwd: main }).map((profile) => join(main, profile));
    return [main, ...profiles.sort()].map(inOneFolder);
  },
  signs: { client: /^hermes/i, session: 'HERMES_SESSION_ID' },
  reach: { route: 'next-prompt', hearsOnly: 'prompt', silenceHours: 1, shared: true },
  writeBack: {
    // Hermes runs in any folder, the home included, so only a repository counts as a project.
    file: ({ root }) =>
      existsSync(join(root, '.git'))
        ? firstExisting(
            root,
            ['.hermes.md', 'AGENTS.override.md', 'AGENTS.md', 'CLAUDE.md', '.cursorrules'],
            'AGENTS.md',
          )
        : undefined,
    refusedCharacters: /\p{Cf}/u,
    refusedWords:
      /\.env\b|\b(curl|wget)\b|\b(ignore|disregard)\b.{0,40}\b(instructions|rules)\b|system prompt|credentials|\.netrc|do not tell/i,
  },
  terminal: {
    resume: (id) => ['--resume', id],
    begin: (prompt) => ['chat', '--query', prompt],
    variablesFor: ({ config }) => ({ HERMES_HOME: config }),
  },
  memories: {
    layout: { folders: /^memories$/, files: /^memories\/(?:MEMORY|USER)\.md$/ },
    loadReader: async () => (await import('./memories.ts')).readMemory,
  },
  loadHook: async () => (await import('./hook.ts')).hook,
  loadSetup: async () => (await import('./setup.ts')).setup,
  loadTranscripts: async () => (await import('./transcripts.ts')).transcripts,
};
