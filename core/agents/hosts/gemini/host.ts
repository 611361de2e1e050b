import { join } from 'node:path';
import { type Host, inOneFolder, namedFolder } from '../../adapter/host.ts';

export const gemini: Host = {
  command: 'gemini',
  tried: true,
  homes: ({ home, env }) => [inOneFolder(join(namedFolder(env.GEMINI_CLI_HOME, home) ?? home, '.gemini'))],
};
