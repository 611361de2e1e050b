import type { Env } from './machine.ts';

/** An AppImage's launcher puts its own folders on these lists, and commands must not load from there. */
export const APPIMAGE_LISTS = ['PATH', 'LD_LIBRARY_PATH', 'XDG_DATA_DIRS', 'GSETTINGS_SCHEMA_DIR'];

/** `APPDIR` alone is no sign of an AppImage: containers and build scripts use that name too. */
export function withoutAppImagePaths(env: Env): Env {
  const mount = env.APPIMAGE && env.APPDIR;
  if (!mount) return env;
  const result = { ...env };
  for (const name of APPIMAGE_LISTS) {
    const kept = env[name]?.split(':').filter((folder) => folder && !`${folder}/`.startsWith(`${mount}/`));
    if (kept?.length) result[name] = kept.join(':');
    else delete result[name];
  }
  return result;
}
