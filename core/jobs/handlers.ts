import type { Handlers } from '../dispatch/handlers.ts';

export const jobHandlers = {} satisfies Handlers;
