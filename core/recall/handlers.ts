import type { Handlers } from '../dispatch/handlers.ts';
import { checkAction } from '../policy/check.ts';
import { scopedProject } from '../projects/scope.ts';
import { listInjections } from './injections.ts';

export const recallHandlers = {
  'injections.list': (input, call) =>
    listInjections(call.mio.store, { ...input, projectId: scopedProject(call, input)?.id ?? null }),
  'policy.check': (input, call) => checkAction(call.mio, input.action, scopedProject(call, input)?.id ?? null),
} satisfies Handlers;
