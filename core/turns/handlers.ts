import type { Handlers } from '../dispatch/handlers.ts';

export const turnHandlers = {} satisfies Handlers;
