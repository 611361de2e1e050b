import { activityOperations } from './insight-activity.ts';
import { adviceOperations } from './insight-advice.ts';
import { agentOperations } from './insight-agents.ts';
import { experienceOperations } from './insight-experience.ts';
import { memoryHealthOperations } from './insight-memory.ts';
import { traceOperations } from './insight-traces.ts';

export const insightOperations = {
  ...activityOperations,
  ...adviceOperations,
  ...agentOperations,
  ...experienceOperations,
  ...memoryHealthOperations,
  ...traceOperations,
};
