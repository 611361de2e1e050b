// The calls to Linux that Node lacks, made through koffi.
import { createRequire } from 'node:module';
import type * as Koffi from 'koffi';
import { koffiBinding } from '../../processes/koffi.ts';

/** Structures are buffers, and -1 is a failure. */
type Call = (...values: (number | string | Buffer | null)[]) => number;

function declare(koffi: typeof Koffi) {
  const library = koffi.load('libc.so.6');
  const call = (prototype: string): Call => library.func(prototype);
  return {
    syscall: call('long syscall(long, void *, long, long)'),
    restrictThread: library.func('syscall', 'long', ['long', 'long', 'long']) as Call,
    prctl: call('int prctl(int, long, long, long, long)'),
    fcntl: call('int fcntl(int, int, int)'),
    ioctl: call('int ioctl(int, unsigned long, void *)'),
    releaseFreedMemory: call('int malloc_trim(size_t)'),
    mkfifo: call('int mkfifo(const char *, int)'),
    unlockpt: call('int unlockpt(int)'),
    ptsname: library.func('const char *ptsname(int)') as (master: number) => string,
    tcgetattr: call('int tcgetattr(int, void *)'),
    tcsetattr: call('int tcsetattr(int, int, void *)'),
    cfmakeraw: call('void cfmakeraw(void *)'),
  };
}

export type Libc = ReturnType<typeof declare>;

let loaded: Libc | undefined;

/** Undefined on another system, without glibc, and in a build without the binding. */
export function libc(programs: string): Libc | undefined {
  if (loaded || process.platform !== 'linux') return loaded;
  const binding = koffiBinding(programs);
  try {
    loaded = declare(createRequire(binding)(binding));
  } catch {
    return undefined;
  }
  return loaded;
}
