import compare from 'semver/functions/compare.js';
import manifest from '../../../package.json' with { type: 'json' };

export const VERSION: string = manifest.version;

/** Negative when `a` is the older release. */
export function compareVersions(a: string, b: string): number {
  // The usual case, for which the library need not load.
  return a === b ? 0 : compare(a, b);
}
