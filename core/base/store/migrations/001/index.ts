import type { Migration } from '../../migrate.ts';
import { baseTables } from './base.ts';
import { eventsTables } from './events.ts';
import { hostsTables } from './hosts.ts';
import { insightsTables } from './insights.ts';
import { jobsTables } from './jobs.ts';
import { memoryTables } from './memory.ts';
import { recallTables } from './recall.ts';
import { turnsTables } from './turns.ts';
import { wakesTables } from './wakes.ts';
import { watchesTables } from './watches.ts';

export const initialSchema: Migration = {
  oldestWriter: 1,
  apply(db) {
    db.exec(
      [
        baseTables,
        memoryTables,
        turnsTables,
        recallTables,
        hostsTables,
        jobsTables,
        watchesTables,
        eventsTables,
        wakesTables,
        insightsTables,
      ].join(''),
    );
  },
};
