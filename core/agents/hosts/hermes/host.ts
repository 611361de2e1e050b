import { globSync } from 'node:fs';
import { join } from 'node:path';
import { type Host, inOneFolder, namedFolder } from '../../adapter/host.ts';

export const hermes: Host = {
  command: 'hermes',
  tried: false,
  homes: ({ home, env, platform }) => {
    const usual =
      platform === 'win32' ? join(env.LOCALAPPDATA || join(home, 'AppData', 'Local'), 'hermes') : join(home, '.hermes');
    const main = namedFolder(env.HERMES_HOME, home) ?? usual;
    const profiles = globSync('profiles/*/', { cwd: main }).map((profile) => join(main, profile));
    return [main, ...profiles.sort()].map(inOneFolder);
  },
};
