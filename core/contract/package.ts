import { noInput, operation, USER_DOORS } from './operation.ts';

export interface CommandOnPath {
  onPath: boolean;
  message: string;
}

export const packageOperations = {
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
