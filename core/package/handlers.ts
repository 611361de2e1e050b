import type { Handlers } from '../dispatch/handlers.ts';
import { addCommandLink, commandStatus } from './command-link.ts';

export const packageHandlers = {
  'package.upgrade': async ({ source }, call) => (await import('./upgrade.ts')).upgrade(source, call),
  'path.status': (_, { mio, caller }) => commandStatus(mio.machine, caller.env),
  'path.add': (_, { mio, caller }) => {
    addCommandLink(mio.machine);
    return commandStatus(mio.machine, caller.env);
  },
} satisfies Handlers;
