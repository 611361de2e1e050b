import type { Handlers } from '../dispatch/handlers.ts';

export const insightHandlers = {} satisfies Handlers;
