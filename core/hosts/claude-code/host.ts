import { join } from 'node:path';
import { type Host, inOneFolder } from '../host.ts';

export const claudeCode: Host = {
  name: 'claude-code',
  command: 'claude',
  tried: true,
  homes: ({ home, env }) => [inOneFolder(env.CLAUDE_CONFIG_DIR || join(home, '.claude'))],
};
