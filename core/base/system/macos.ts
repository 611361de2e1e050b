import type { Machine } from './machine.ts';

/** Until it is moved to Applications, macOS runs a downloaded app from a random path or from its disk image. */
export function runsFromPassingPath({ executable }: Machine): boolean {
  return /\/AppTranslocation\/|^\/Volumes\/Mio \d[^/]*\/Mio\.app\//.test(executable);
}
