import { join } from 'node:path';
import { type Host, inOneFolder, namedFolder } from '../../adapter/host.ts';

export const pi: Host = {
  command: 'pi',
  tried: true,
  homes: ({ home, env }) => [inOneFolder(namedFolder(env.PI_CODING_AGENT_DIR, home) ?? join(home, '.pi', 'agent'))],
};
