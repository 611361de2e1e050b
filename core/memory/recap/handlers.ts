import { listSessions } from '../../agents/turns/sessions.ts';
import type { Handlers } from '../../base/operations/handlers.ts';
import { scopedProject } from '../../base/projects/scope.ts';
import { toHostName } from '../../contract/host-names.ts';
import { readTimeFilter } from '../index/time-filter.ts';
import { findSessions } from './find-sessions.ts';
import { recapOf } from './recap.ts';

export const recapHandlers = {
  'sessions.list': async (input, call) => {
    if (input.query?.trim()) return findSessions(call, input);
    const { since } = await readTimeFilter(input, call.mio.machine.now());
    return listSessions(call.mio.store, { ...input, since, projectId: scopedProject(call, input)?.id });
  },
  'sessions.recap': async (input, call) => {
    const { since = 0, until } = await readTimeFilter(input, call.mio.machine.now());
    const { branch, limit } = input;
    const host = toHostName(input.host) ?? input.host;
    return recapOf(call.mio.store, { projectId: scopedProject(call, input)?.id, host, branch, since, until, limit });
  },
} satisfies Handlers;
