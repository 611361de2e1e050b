import { join } from 'node:path';
import { type Host, inOneFolder, namedFolder } from '../../adapter/host.ts';

export const workbuddy: Host = {
  command: null,
  tried: false,
  homes: ({ home, env }) => {
    const chosen = namedFolder(env.WORKBUDDY_CONFIG_DIR || env.CODEBUDDY_CONFIG_DIR, home);
    return (chosen ? [chosen] : [join(home, '.workbuddy'), join(home, '.workbuddy-ai')]).map(inOneFolder);
  },
};
