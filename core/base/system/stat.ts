import { type Stats, statSync } from 'node:fs';

/** Undefined for a path that is missing, or cannot be looked at for any other reason. */
export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
