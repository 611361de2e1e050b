import type { Handlers } from '../dispatch/handlers.ts';

export const watchHandlers = {} satisfies Handlers;
