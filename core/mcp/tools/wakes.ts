import type { Tool } from '../tool.ts';

export const wakesTools: Tool[] = [];
