import type { Tool } from '../tool.ts';

export const legacyTools: Tool[] = [];
