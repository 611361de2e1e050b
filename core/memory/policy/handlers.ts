import type { Handlers } from '../../base/operations/handlers.ts';
import { projectsAround } from '../../base/projects/identity.ts';
import { noteScope, scopedProject } from '../../base/projects/scope.ts';
import { withheldNotes } from '../repository-notes/unseen.ts';
import { checkAction } from './check.ts';

export const policyHandlers = {
  'policy.check': (input, call) => {
    const { mio } = call;
    const place = scopedProject(call, input);
    // Its notes come as advice on a command, which an untrusted repository must not give.
    const unseen = place ? withheldNotes(mio, [place, ...projectsAround(mio, place)]) : [];
    return checkAction(mio, input.action, { ...noteScope(mio, place), unseen });
  },
} satisfies Handlers;
