import { join } from 'node:path';
import type { Host } from '../host.ts';

export const opencode: Host = {
  name: 'opencode',
  command: 'opencode',
  tried: true,
  homes: ({ home, env }) => [
    {
      config: join(env.XDG_CONFIG_HOME || join(home, '.config'), 'opencode'),
      data: join(env.XDG_DATA_HOME || join(home, '.local', 'share'), 'opencode'),
    },
  ],
};
