import type { Handlers } from '../../base/operations/handlers.ts';
import { scopedProject } from '../../base/projects/scope.ts';
import { followRepositories } from '../repository-notes/follow.ts';
import { hearNewTurns } from './hear.ts';
import { acceptProposal, dismiss, listLearned, proposed } from './review.ts';
import { backlogOf, nextBatch } from './study/batch.ts';
import { submitFindings } from './study/submit.ts';

export const learningHandlers = {
  'learn.list': (input, call) => {
    followRepositories(call.mio, scopedProject(call, input));
    return listLearned(input, call);
  },
  'learn.waiting': (scope, call) => ({
    proposals: proposed(call.mio.store, scopedProject(call, scope)?.id ?? null).length,
  }),
  'learn.accept': ({ id, content }, { mio }) => acceptProposal(mio, id, content),
  'learn.dismiss': ({ id, dismissed }, { mio }) => {
    dismiss(mio, id, dismissed);
    return { id, dismissed };
  },
  'learn.promote': async (input, call) => (await import('./promote.ts')).promoteRule(input, call),
  'learn.backlog': async (scope, call) => {
    const { askableHosts } = await import('../../agents/hosts/ask.ts');
    const hosts = askableHosts(call.mio, { ...call.mio.machine.env, ...call.caller.env });
    return { ...backlogOf(call.mio.store, scopedProject(call, scope)?.id ?? null), hosts };
  },
  'learn.run': async (input, call) => ({
    result: await (await import('./study/with-host.ts')).studyWithHost(input, call),
  }),
  'learn.next': async (scope, call) => {
    // So that the agent is shown what Mio can find by itself.
    await hearNewTurns(call.mio, call.signal);
    return { batch: nextBatch(call.mio.store, scopedProject(call, scope)?.id ?? null) };
  },
  'learn.submit': (input, { mio }) => submitFindings(mio, input),
} satisfies Handlers;
