import { turnHandlers } from '../../agents/turns/handlers.ts';
import type { HandlersFor } from '../../base/operations/handlers.ts';
import type { LocalOperationName } from '../../contract/operations.ts';
import { dataHandlers } from '../../manage/data/handlers.ts';
import { insightHandlers } from '../../manage/insights/handlers.ts';
import { hostHandlers } from '../../manage/install/handlers.ts';
import { legacyHandlers } from '../../manage/legacy/handlers.ts';
import { packageHandlers } from '../../manage/package/handlers.ts';
import { projectHandlers } from '../../manage/projects/handlers.ts';
import { settingsHandlers } from '../../manage/settings/handlers.ts';
import { sharingHandlers } from '../../manage/sharing/handlers.ts';
import { syncHandlers } from '../../manage/sync/handlers.ts';
import { modelHandlers } from '../../memory/model-host/handlers.ts';
import { noteHandlers } from '../../memory/notes/handlers.ts';
import { observerHandlers } from '../../memory/observer/handlers.ts';
import { policyHandlers } from '../../memory/policy/handlers.ts';
import { recallHandlers } from '../../memory/recall/handlers.ts';
import { recapHandlers } from '../../memory/recap/handlers.ts';
import { learningHandlers } from '../../memory/rules/handlers.ts';
import { whyHandlers } from '../../memory/why/handlers.ts';
import { commandHandlers } from '../../supervision/approvals/handlers.ts';
import { wakeHandlers } from '../../supervision/board/handlers.ts';
import { continuationHandlers } from '../../supervision/continuing/handlers.ts';
import { jobHandlers } from '../../supervision/jobs/handlers.ts';
import { stackHandlers } from '../../supervision/stacks/handlers.ts';
import { eventHandlers } from '../../supervision/waits/handlers.ts';
import { watchHandlers } from '../../supervision/watches/handlers.ts';

/** The operations that any process can run against the store. The runtime's services add the rest. */
export const localHandlers = {
  ...settingsHandlers,
  ...projectHandlers,
  ...noteHandlers,
  ...recallHandlers,
  ...learningHandlers,
  ...sharingHandlers,
  ...modelHandlers,
  ...policyHandlers,
  ...turnHandlers,
  ...recapHandlers,
  ...whyHandlers,
  ...observerHandlers,
  ...hostHandlers,
  ...jobHandlers,
  ...stackHandlers,
  ...commandHandlers,
  ...watchHandlers,
  ...eventHandlers,
  ...wakeHandlers,
  ...continuationHandlers,
  ...insightHandlers,
  ...legacyHandlers,
  ...dataHandlers,
  ...syncHandlers,
  ...packageHandlers,
} satisfies HandlersFor<LocalOperationName>;
