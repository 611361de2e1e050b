import { withoutAppImagePaths } from '../../base/system/app-image.ts';
import type { Env } from '../../base/system/machine.ts';
import { TAG_VARIABLE } from '../processes/table.ts';

/** The caller's environment, less what Mio's own packaging put there. */
export function commandEnv(env: Env, cwd: string, tag: string): Record<string, string> {
  const result: Record<string, string> = {};
  for (const [name, value] of Object.entries(withoutAppImagePaths(env))) {
    if (value !== undefined && name.toUpperCase() !== 'ELECTRON_RUN_AS_NODE') result[name] = value;
  }
  if (env.APPIMAGE && env.APPDIR) for (const name of ['APPIMAGE', 'APPDIR', 'ARGV0', 'OWD']) delete result[name];
  // Python holds back its output until it exits when it writes to a file.
  return { PYTHONUNBUFFERED: '1', ...result, PWD: cwd, [TAG_VARIABLE]: tag };
}
