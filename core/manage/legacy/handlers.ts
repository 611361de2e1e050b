import type { Handlers } from '../../base/operations/handlers.ts';
import { assessReadiness, planAuthority, recordDualWrite, recordShadow } from './cutover.ts';
import { joinRecords } from './differences.ts';
import { movePlan, moveStatus } from './move-check.ts';
import { archiveOldMemory, migrateOldMemory, queryOldMemory, recordOldMemory } from './old-memory.ts';
import { checkOldPolicy } from './old-policy.ts';
import { projectToRead } from './project-scope.ts';

export const legacyHandlers = {
  'legacy.record': recordOldMemory,
  'legacy.query': queryOldMemory,
  'legacy.archive': archiveOldMemory,
  'legacy.migrate': migrateOldMemory,
  'legacy.policy': checkOldPolicy,

  'evolution.status': (_, { mio }) => moveStatus(mio),
  'evolution.shadow': recordShadow,
  'evolution.dualWrite': recordDualWrite,
  'evolution.readiness': assessReadiness,
  'evolution.migrationPlan': ({ legacyRecords, modularRecords }, { mio }) =>
    legacyRecords || modularRecords ? joinRecords(legacyRecords ?? [], modularRecords ?? []) : movePlan(mio),
  'evolution.authorityPlan': planAuthority,
  async 'evolution.cutover'({ plan, project }, call) {
    const { approved, from, to, blockers, actions } =
      plan ?? (await call.invoke('evolution.authorityPlan', { project }));
    return {
      schemaVersion: 1,
      dryRun: true,
      applied: false,
      status: approved ? 'ready' : 'blocked',
      project: projectToRead(call, { project })?.name ?? null,
      from,
      to,
      blockers: approved ? [] : blockers,
      actions: approved ? actions : [],
    };
  },
} satisfies Handlers;
