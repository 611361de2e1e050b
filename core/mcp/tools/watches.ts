import type { Tool } from '../tool.ts';

export const watchesTools: Tool[] = [];
