import { firstExisting, type WriteBackTarget } from '../../adapter/write-back.ts';

export const writeBack: WriteBackTarget = {
  file: ({ root }) => firstExisting(root, ['AGENTS.override.md'], 'AGENTS.md'),
};
