import { z } from 'zod';
import type { HostSweep } from './hosts.ts';
import type { Sentence } from './message.ts';
import { noInput, operation, USER_DOORS } from './operation.ts';

export interface CommandOnPath {
  onPath: boolean;
  message: Sentence;
}

export interface Upgrade extends HostSweep {
  previousVersion: string;
  version: string;
  source: string;
}

/** How this Mio was installed, which decides how it is upgraded. */
export type Copy = 'app' | 'npm' | 'clone';

export const packageOperations = {
  'package.status': operation<{ version: string; copy: Copy }>()({
    summary: 'Say whether this Mio is the app, the npm package or a clone.',
    effect: 'read',
    doors: USER_DOORS,
    input: noInput,
  }),
  'package.upgrade': operation<Upgrade>()({
    summary: 'Install a newer Mio from a tarball or git URL, replace the runtime and rewire the hosts.',
    effect: 'command',
    doors: ['cli'],
    input: () => z.strictObject({ source: z.string().min(1).max(4096).optional() }),
  }),
  'path.status': operation<CommandOnPath>()({
    summary: 'Say whether "mio" can be typed in a terminal.',
    effect: 'read',
    doors: USER_DOORS,
    input: noInput,
  }),
  'path.add': operation<CommandOnPath>()({
    summary: 'Put the "mio" command on the PATH.',
    effect: 'write',
    doors: USER_DOORS,
    input: noInput,
  }),
};
