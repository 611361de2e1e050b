import { join } from 'node:path';
import { type Host, inOneFolder } from '../host.ts';

export const pi: Host = {
  name: 'pi',
  command: 'pi',
  tried: true,
  homes: ({ home, env }) => [inOneFolder(env.PI_CODING_AGENT_DIR || join(home, '.pi', 'agent'))],
};
