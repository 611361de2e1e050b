import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { firstExisting, type WriteBackTarget } from '../../adapter/write-back.ts';

export const writeBack: WriteBackTarget = {
  // Hermes runs in any folder, the home included, so only a repository counts as a project.
  file: ({ root }) =>
    existsSync(join(root, '.git'))
      ? firstExisting(root, ['.hermes.md', 'AGENTS.override.md', 'AGENTS.md', 'CLAUDE.md', '.cursorrules'], 'AGENTS.md')
      : undefined,
};
