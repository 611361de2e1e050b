import type { WriteBackTarget } from '../../write-back/target.ts';

export const writeBack: WriteBackTarget = {
  file: ({ day }) => `.workbuddy/memory/${day}.md`,
  dailyHeading: '## Mio 自动摘要',
};
