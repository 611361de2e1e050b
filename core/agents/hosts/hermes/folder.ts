import { join } from 'node:path';
import { namedFolder, type Surroundings } from '../../adapter/home.ts';

/** Inside a profile, HERMES_HOME names the profile's own folder. */
export function mainFolder({ home, env, platform }: Surroundings): string {
  const usual =
    platform === 'win32' ? join(env.LOCALAPPDATA || join(home, 'AppData', 'Local'), 'hermes') : join(home, '.hermes');
  return namedFolder(env.HERMES_HOME, home) ?? usual;
}
