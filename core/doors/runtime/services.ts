import type { StartService } from '../../base/operations/service.ts';
import { startUpkeep } from '../../manage/data/service.ts';
import { startInsights } from '../../manage/insights/service.ts';
import { startHostWatch } from '../../manage/install/service.ts';
import { startObserver } from '../../memory/observer/service.ts';
import { startWriteBack } from '../../memory/write-back/service.ts';
import { startJobs } from '../../supervision/jobs/service.ts';
import { startWakes } from '../../supervision/wakes/service.ts';
import { startWatches } from '../../supervision/watches/service.ts';
import { startDashboard } from '../dashboard/service.ts';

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
