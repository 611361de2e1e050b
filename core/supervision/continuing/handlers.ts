import type { Handlers } from '../../base/operations/handlers.ts';

export const continuationHandlers = {
  'sessions.continue': async (input, call) => (await import('./continue.ts')).continueSession(input, call),
} satisfies Handlers;
