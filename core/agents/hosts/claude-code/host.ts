import { join } from 'node:path';
import { type Host, inOneFolder, namedFolder } from '../../adapter/host.ts';

export const claudeCode: Host = {
  command: 'claude',
  tried: true,
  homes: ({ home, env }) => [inOneFolder(namedFolder(env.CLAUDE_CONFIG_DIR, home) ?? join(home, '.claude'))],
};
