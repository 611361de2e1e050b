import { statSync } from 'node:fs';
import { join } from 'node:path';
import { takeFileLock } from '../../base/store/file-lock.ts';
import { privateFolder } from '../../base/system/home.ts';
import type { Machine } from '../../base/system/machine.ts';

export interface RuntimeLock {
  /** False once the lock's file has been deleted or replaced, which would let a second runtime in. */
  isHeld(): boolean;
  release(): void;
}

/** Undefined when another runtime has it. */
export function takeRuntimeLock(machine: Machine): RuntimeLock | undefined {
  const path = join(privateFolder(machine, 'run'), 'runtime.lock');
  // The wait covers a runtime that is just retiring.
  const release = takeFileLock(path, 500);
  if (!release) return undefined;
  const { ino } = statSync(path);
  return {
    isHeld: () => statSync(path, { throwIfNoEntry: false })?.ino === ino,
    release,
  };
}
