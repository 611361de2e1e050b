import type { Handlers } from '../../base/operations/handlers.ts';
import { scopedProject } from '../../base/projects/scope.ts';
import { answerApproval } from './approvals.ts';
import { selectRequests } from './audit.ts';
import { asAsked } from './unlogged.ts';

export const commandHandlers = {
  'approvals.list': (_, { mio }) => ({
    approvals: selectRequests(mio.store, "decision = 'pending' ORDER BY requested_at").map((request) =>
      asAsked(mio.machine, request),
    ),
  }),

  'approvals.answer': ({ id, approve }, call) => answerApproval(call, id, approve),

  'audit.list': ({ id, limit, ...scope }, call) => ({
    entries: selectRequests(
      call.mio.store,
      `${id ? 'id = @id' : '@project IS NULL OR project_id = @project'} ORDER BY rowid DESC LIMIT @limit`,
      {
        project: scopedProject(call, scope)?.id ?? null,
        id,
        limit,
      },
    ),
  }),
} satisfies Handlers;
