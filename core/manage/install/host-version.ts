import { realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { parsePayload, textOf } from '../../agents/hooks/payload.ts';
import { readTextIfPresent } from '../../base/system/home.ts';

/** Told from where a host's command leads, without running it: an npm package, or a file named after its version. */
export function versionOf(executable: string | undefined): string | undefined {
  if (!executable) return undefined;
  try {
    const program = realpathSync(executable);
    const folder = /^.*[\\/]node_modules[\\/](@[^\\/]+[\\/])?[^.\\/][^\\/]*(?=[\\/])/.exec(program)?.[0];
    if (folder) return textOf(parsePayload(readTextIfPresent(join(folder, 'package.json')) ?? '').version);
    return basename(dirname(program)) === 'versions' ? /^\d+\.\d+\.\d+$/.exec(basename(program))?.[0] : undefined;
  } catch {
    return undefined;
  }
}
