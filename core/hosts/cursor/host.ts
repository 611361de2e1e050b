import { join } from 'node:path';
import { type Host, inOneFolder } from '../host.ts';

export const cursor: Host = {
  command: 'cursor',
  tried: false,
  homes: ({ home }) => [inOneFolder(join(home, '.cursor'))],
};
