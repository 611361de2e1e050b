import type { Handlers } from '../../base/operations/handlers.ts';
import { noteScope, scopedProject } from '../../base/projects/scope.ts';
import { checkAction } from './check.ts';

export const policyHandlers = {
  'policy.check': (input, call) => checkAction(call.mio, input.action, noteScope(call.mio, scopedProject(call, input))),
} satisfies Handlers;
