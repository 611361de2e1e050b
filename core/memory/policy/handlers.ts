import type { Handlers } from '../../base/operations/handlers.ts';
import { scopedProject } from '../../base/projects/scope.ts';
import { checkAction } from './check.ts';

export const policyHandlers = {
  'policy.check': (input, call) => checkAction(call.mio, input.action, scopedProject(call, input)?.id ?? null),
} satisfies Handlers;
