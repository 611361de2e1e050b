import type { WriteBackTarget } from '../../adapter/write-back.ts';

export const writeBack: WriteBackTarget = { file: () => 'AGENTS.md' };
