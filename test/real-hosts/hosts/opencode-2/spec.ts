import { opencode } from '../opencode-1/spec.ts';

export const spec = opencode(`@opencode/cli-linux-${process.arch}/bin/opencode`, (command) => ({
  name: 'shell',
  input: { command },
}));
