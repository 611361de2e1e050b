import type { Handlers } from '../../base/operations/handlers.ts';
import { HOST_NAMES } from '../../contract/host-names.ts';
import { handoffHandlers } from '../handoffs/handoff-handlers.ts';
import { wakeAbility } from '../sessions/ability.ts';
import { goalHandlers } from '../steering/goal-handlers.ts';
import { loopHandlers } from '../steering/loop-handlers.ts';
import { historyHandlers } from '../wakes/history.ts';
import { readBoard } from './board.ts';
import { listHandlers } from './lists.ts';

export const wakeHandlers = {
  'board.get': readBoard,
  'wakes.abilities': (_, { mio }) => ({ hosts: HOST_NAMES.map((host) => wakeAbility(mio, host)) }),
  ...listHandlers,
  ...historyHandlers,
  ...loopHandlers,
  ...goalHandlers,
  ...handoffHandlers,
} satisfies Handlers;
