import type { Handlers } from '../dispatch/handlers.ts';

export const dataHandlers = {} satisfies Handlers;
