import type { Handlers } from '../dispatch/handlers.ts';

export const legacyHandlers = {} satisfies Handlers;
