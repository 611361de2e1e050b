import { join } from 'node:path';
import { type Host, inOneFolder } from '../host.ts';

export const codex: Host = {
  name: 'codex',
  command: 'codex',
  tried: true,
  homes: ({ home, env }) => [inOneFolder(env.CODEX_HOME || join(home, '.codex'))],
};
