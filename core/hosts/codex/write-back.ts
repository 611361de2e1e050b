import { firstExisting, type WriteBackTarget } from '../../write-back/target.ts';

export const writeBack: WriteBackTarget = {
  file: ({ root }) => firstExisting(root, ['AGENTS.override.md'], 'AGENTS.md'),
};
