import type { WriteBackTarget } from '../../adapter/write-back.ts';

export const writeBack: WriteBackTarget = {
  file: ({ day }) => `.workbuddy/memory/${day}.md`,
  dailyHeading: '## Mio 自动摘要',
};
