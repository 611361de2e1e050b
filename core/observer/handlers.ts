import type { Handlers } from '../dispatch/handlers.ts';

export const observerHandlers = {} satisfies Handlers;
