import { join } from 'node:path';
import { type Host, inOneFolder, namedFolder } from '../../adapter/host.ts';

export const codex: Host = {
  command: 'codex',
  tried: true,
  homes: ({ home, env }) => [inOneFolder(namedFolder(env.CODEX_HOME, home) ?? join(home, '.codex'))],
};
