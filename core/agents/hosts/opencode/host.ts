import { join } from 'node:path';
import { type Host, namedFolder } from '../../adapter/host.ts';

export const opencode: Host = {
  command: 'opencode',
  tried: true,
  homes: ({ home, env }) => [
    {
      config: join(namedFolder(env.XDG_CONFIG_HOME, home) ?? join(home, '.config'), 'opencode'),
      data: join(namedFolder(env.XDG_DATA_HOME, home) ?? join(home, '.local', 'share'), 'opencode'),
    },
  ],
};
