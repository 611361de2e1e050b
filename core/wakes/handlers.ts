import type { Handlers } from '../dispatch/handlers.ts';

export const wakeHandlers = {} satisfies Handlers;
