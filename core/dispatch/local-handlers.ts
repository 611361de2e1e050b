import { commandHandlers } from '../commands/handlers.ts';
import { dataHandlers } from '../data/handlers.ts';
import { hostHandlers } from '../hosts/handlers.ts';
import { eventHandlers } from '../inbox/handlers.ts';
import { insightHandlers } from '../insights/handlers.ts';
import { jobHandlers } from '../jobs/handlers.ts';
import { legacyHandlers } from '../legacy/handlers.ts';
import { memoryHandlers } from '../memory/handlers.ts';
import { observerHandlers } from '../observer/handlers.ts';
import { packageHandlers } from '../package/handlers.ts';
import { projectHandlers } from '../projects/handlers.ts';
import { recallHandlers } from '../recall/handlers.ts';
import { settingsHandlers } from '../settings/handlers.ts';
import { turnHandlers } from '../turns/handlers.ts';
import { wakeHandlers } from '../wakes/handlers.ts';
import { watchHandlers } from '../watches/handlers.ts';
import type { Handlers } from './handlers.ts';

/** The operations that any process can run against the store. The runtime's services add the rest. */
export const localHandlers: Handlers = {
  ...settingsHandlers,
  ...projectHandlers,
  ...memoryHandlers,
  ...recallHandlers,
  ...turnHandlers,
  ...observerHandlers,
  ...hostHandlers,
  ...jobHandlers,
  ...commandHandlers,
  ...watchHandlers,
  ...eventHandlers,
  ...wakeHandlers,
  ...insightHandlers,
  ...legacyHandlers,
  ...dataHandlers,
  ...packageHandlers,
};
