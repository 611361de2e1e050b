import type { RuntimeContext, Service } from '../../base/operations/service.ts';
import { startUpkeep } from '../../manage/data/service.ts';
import { startHostWatch } from '../../manage/install/service.ts';
import { startOldProjectMatching } from '../../manage/legacy/service.ts';
import { startSync } from '../../manage/sync/service.ts';
import { startModelHost } from '../../memory/model-host/service.ts';
import { startObserver } from '../../memory/observer/service.ts';
import { startWriteBack } from '../../memory/write-back/service.ts';
import { startJobsAndStacks } from '../../supervision/stacks/service.ts';
import { startWakes } from '../../supervision/wakes/service.ts';
import { startWatches } from '../../supervision/watches/service.ts';
import { startDashboard } from '../dashboard/service.ts';
import { startHookShortcut } from '../hook/shortcut-service.ts';

/** Starts them in this order. */
export function startServices(context: RuntimeContext) {
  const started: Service[] = [];
  function start<Started extends Service>(startService: (context: RuntimeContext) => Started): Started['handlers'] {
    const service = startService(context);
    started.push(service);
    return service.handlers;
  }
  return {
    started,
    handlers: {
      ...start(startHostWatch),
      ...start(startObserver),
      ...start(startModelHost),
      ...start(startJobsAndStacks),
      ...start(startWatches),
      ...start(startWakes),
      ...start(startOldProjectMatching),
      ...start(startWriteBack),
      ...start(startUpkeep),
      ...start(startSync),
      ...start(startDashboard),
      ...start(startHookShortcut),
    },
  };
}
