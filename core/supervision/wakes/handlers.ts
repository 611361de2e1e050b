import type { Handlers } from '../../base/operations/handlers.ts';
import { HOST_NAMES } from '../../contract/host-names.ts';
import { wakeAbility } from '../sessions/ability.ts';
import { readBoard } from './board.ts';
import { goalHandlers } from './goal-handlers.ts';
import { handoffHandlers } from './handoff-handlers.ts';
import { historyHandlers } from './history.ts';
import { loopHandlers } from './loop-handlers.ts';

export const wakeHandlers = {
  'board.get': readBoard,
  'wakes.abilities': (_, { mio }) => ({ hosts: HOST_NAMES.map((host) => wakeAbility(mio, host)) }),
  ...historyHandlers,
  ...loopHandlers,
  ...goalHandlers,
  ...handoffHandlers,
} satisfies Handlers;
