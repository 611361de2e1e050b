import { join } from 'node:path';
import { type Host, inOneFolder } from '../host.ts';

export const workbuddy: Host = {
  name: 'workbuddy',
  command: null,
  tried: false,
  homes: ({ home, env }) => {
    const chosen = env.WORKBUDDY_CONFIG_DIR || env.CODEBUDDY_CONFIG_DIR;
    return (chosen ? [chosen] : [join(home, '.workbuddy'), join(home, '.workbuddy-ai')]).map(inOneFolder);
  },
};
