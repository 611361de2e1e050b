import type { Handlers } from '../../base/operations/handlers.ts';
import { scopedProject } from '../../base/projects/scope.ts';
import { correctionsFirst } from './corrected-results.ts';
import { listInjections } from './injections.ts';
import { openRecord } from './open.ts';
import { countFacets, searchMemory, wordingsOf } from './query.ts';

export const recallHandlers = {
  'memory.search': async (input, call) => {
    const page = await searchMemory(input, call);
    return wordingsOf(input).length > 0 ? correctionsFirst(call.mio.store, page) : page;
  },
  'memory.get': openRecord,
  'memory.facets': (scope, call) => countFacets(call.mio.store, scopedProject(call, scope)?.id ?? null),
  'injections.list': (input, call) =>
    listInjections(call.mio.store, { ...input, projectId: scopedProject(call, input)?.id ?? null }),
} satisfies Handlers;
