import type { Tool } from '../tool.ts';

export const insightsTools: Tool[] = [];
