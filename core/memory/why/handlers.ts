import type { Handlers } from '../../base/operations/handlers.ts';
import { storyOf } from './why.ts';

export const whyHandlers = { 'sessions.why': storyOf } satisfies Handlers;
