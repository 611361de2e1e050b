import { operationTool, type Tool } from '../tool.ts';

export const insightsTools: Tool[] = [
  operationTool('memory.merge', { name: 'memory_merge' }),
  operationTool('insights.errors', { name: 'recurring_errors' }),
  // The heatmap's days would cost an agent thousands of tokens.
  operationTool('insights.stats', { name: 'stats', present: ({ days: _, ...stats }) => stats }),
];
