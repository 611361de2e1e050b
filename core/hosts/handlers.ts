import type { Handlers } from '../dispatch/handlers.ts';

export const hostHandlers = {} satisfies Handlers;
