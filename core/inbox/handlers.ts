import type { Handlers } from '../dispatch/handlers.ts';

export const eventHandlers = {} satisfies Handlers;
