import { join } from 'node:path';

/** Where the build puts this system's koffi, the library through which Mio calls C. */
export function koffiBinding(programs: string): string {
  return join(programs, '..', 'koffi', `${process.platform}-${process.arch}.node`);
}
