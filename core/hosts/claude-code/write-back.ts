import type { WriteBackTarget } from '../../write-back/target.ts';

export const writeBack: WriteBackTarget = { file: () => 'CLAUDE.md' };
