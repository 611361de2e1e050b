import { resolve } from 'node:path';
import type { Handlers } from '../../base/operations/handlers.ts';
import { say } from '../../contract/message.ts';
import { projectToRead } from '../insights/project-scope.ts';
import { assessReadiness, planAuthority, recordDualWrite, recordShadow } from './cutover.ts';
import { joinRecords } from './differences.ts';
import { importLegacyHome } from './import.ts';
import { movePlan, moveStatus } from './move-check.ts';
import { isOldHome } from './old-home.ts';
import { archiveOldMemory, migrateOldMemory, queryOldMemory, recordOldMemory } from './old-memory.ts';
import { checkOldPolicy } from './old-policy.ts';

export const legacyHandlers = {
  'legacy.record': recordOldMemory,
  'legacy.query': queryOldMemory,
  'legacy.archive': archiveOldMemory,
  'legacy.migrate': migrateOldMemory,
  'legacy.policy': checkOldPolicy,
  'legacy.import': ({ folder }, { mio, caller }) => {
    const path = resolve(caller.cwd ?? mio.machine.home, folder ?? mio.machine.mioHome);
    if (isOldHome(path)) return importLegacyHome(mio, path);
    const empty = { file: path, line: 0, message: say('The folder has no files of mio-agent-runtime.') };
    return { imported: 0, skipped: 0, problems: folder ? [empty] : [] };
  },
  'legacy.leftovers': async (_, { mio, caller }) => ({
    leftovers: await (await import('./leftovers.ts')).findLeftovers(mio, caller.cwd),
  }),
  'legacy.cleanUp': async (_, { mio, caller }) => (await import('./leftovers.ts')).cleanLeftovers(mio, caller.cwd),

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
