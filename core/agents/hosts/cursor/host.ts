import { join } from 'node:path';
import { type Host, inOneFolder } from '../../adapter/host.ts';

export const cursor: Host = {
  command: 'cursor',
  tried: false,
  homes: ({ home }) => [inOneFolder(join(home, '.cursor'))],
};
