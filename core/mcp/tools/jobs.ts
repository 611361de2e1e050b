import type { Tool } from '../tool.ts';

export const jobsTools: Tool[] = [];
