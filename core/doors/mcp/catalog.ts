import type { Tool } from './tool.ts';
import { dashboardTools } from './tools/dashboard.ts';
import { insightsTools } from './tools/insights.ts';
import { jobsTools } from './tools/jobs.ts';
import { learningTools } from './tools/learning.ts';
import { legacyTools } from './tools/legacy.ts';
import { memoryTools } from './tools/memory.ts';
import { moreTool } from './tools/more.ts';
import { wakesTools } from './tools/wakes.ts';
import { watchesTools } from './tools/watches.ts';

const tools = [
  ...memoryTools,
  ...jobsTools,
  ...watchesTools,
  ...wakesTools,
  ...learningTools,
  ...insightsTools,
  ...legacyTools,
  ...dashboardTools,
];

export const TOOLS: readonly Tool[] = [...tools, moreTool(tools)];
