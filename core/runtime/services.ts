import { startDashboard } from '../dashboard/service.ts';
import { startUpkeep } from '../data/service.ts';
import { startHostWatch } from '../hosts/service.ts';
import { startInsights } from '../insights/service.ts';
import { startJobs } from '../jobs/service.ts';
import { startObserver } from '../observer/service.ts';
import { startWakes } from '../wakes/service.ts';
import { startWatches } from '../watches/service.ts';
import { startWriteBack } from '../write-back/service.ts';
import type { StartService } from './service.ts';

/** Started in this order and stopped in reverse. */
export const SERVICES: readonly StartService[] = [
  startHostWatch,
  startObserver,
  startJobs,
  startWatches,
  startWakes,
  startInsights,
  startWriteBack,
  startUpkeep,
  startDashboard,
];
