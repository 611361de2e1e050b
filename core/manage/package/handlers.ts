import type { Handlers } from '../../base/operations/handlers.ts';
import { VERSION } from '../../base/system/version.ts';
import { addCommandLink, commandStatus } from '../install/command-link.ts';
import { copyOf } from './copy.ts';

export const packageHandlers = {
  'package.status': (_, { mio }) => ({ version: VERSION, copy: copyOf(mio.machine) }),
  'package.upgrade': async ({ source }, call) => (await import('./upgrade.ts')).upgrade(source, call),
  'path.status': (_, { mio, caller }) => commandStatus(mio.machine, caller.env),
  'path.add': (_, { mio, caller }) => {
    addCommandLink(mio.machine);
    return commandStatus(mio.machine, caller.env);
  },
} satisfies Handlers;
