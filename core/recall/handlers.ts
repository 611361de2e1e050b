import type { Handlers } from '../dispatch/handlers.ts';

export const recallHandlers = {} satisfies Handlers;
