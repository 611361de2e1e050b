// The calls to Windows that Node lacks, made through koffi.
import { copyFileSync, existsSync, renameSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type * as Koffi from 'koffi';
import { privateFolder } from '../../base/system/home.ts';
import type { Machine } from '../../base/system/machine.ts';
import { VERSION } from '../../base/system/version.ts';
import { koffiBinding } from './koffi.ts';

export type Places = Pick<Machine, 'platform' | 'programs' | 'mioHome'>;

/** Handles are numbers, structures are buffers, and a `BOOL` is 0 for a failure. */
type Call = (...values: (number | Buffer | null)[]) => number;

function declare(koffi: typeof Koffi) {
  const [kernel, nt] = [koffi.load('kernel32.dll'), koffi.load('ntdll.dll')];
  const call = (prototype: string): Call => kernel.func(prototype);
  return {
    createJob: call('intptr_t CreateJobObjectW(void *, void *)'),
    assignToJob: call('int AssignProcessToJobObject(intptr_t, intptr_t)'),
    setJob: call('int SetInformationJobObject(intptr_t, int, void *, uint32_t)'),
    queryJob: call('int QueryInformationJobObject(intptr_t, int, void *, uint32_t, void *)'),
    isInJob: call('int IsProcessInJob(intptr_t, intptr_t, void *)'),
    openProcess: call('intptr_t OpenProcess(uint32_t, int, uint32_t)'),
    imageName: call('int QueryFullProcessImageNameW(intptr_t, uint32_t, void *, void *)'),
    queryProcess: nt.func('int32_t NtQueryInformationProcess(intptr_t, int, void *, uint32_t, void *)') as Call,
    terminate: call('int TerminateProcess(intptr_t, uint32_t)'),
    close: call('int CloseHandle(intptr_t)'),
    attachConsole: call('int AttachConsole(uint32_t)'),
    ignoreCtrlC: call('int SetConsoleCtrlHandler(void *, int)'),
    sendConsoleEvent: call('int GenerateConsoleCtrlEvent(uint32_t, uint32_t)'),
  };
}

export type Win32 = ReturnType<typeof declare>;

let loaded: Win32 | undefined;

/** Undefined on another system, and in a build without the binding. */
export function win32(places: Places): Win32 | undefined {
  const installed = koffiBinding(places.programs);
  if (loaded || process.platform !== 'win32' || !existsSync(installed)) return loaded;
  // Windows locks a loaded library, which would keep an upgrade from replacing it.
  const copy = join(privateFolder(places, 'cache'), `koffi-${VERSION}-${process.arch}.node`);
  try {
    if (!existsSync(copy)) {
      copyFileSync(installed, `${copy}.${process.pid}`);
      renameSync(`${copy}.${process.pid}`, copy);
    }
  } catch {
    // Another process was quicker, or the disk is full.
  }
  const library = existsSync(copy) ? copy : installed;
  loaded = declare(createRequire(library)(library));
  return loaded;
}
