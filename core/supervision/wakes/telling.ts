// A hook marks news as delivered before it prints it, so that no other takes the same. A file names that news until
// it is printed, and one that outlasts its process puts the news back.
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { parsePayload } from '../../agents/hooks/payload.ts';
import type { Mio } from '../../base/store/mio.ts';
import { readTextIfPresent } from '../../base/system/home.ts';
import type { Machine } from '../../base/system/machine.ts';
import { namespacesOf, type Whereabouts } from '../../base/system/namespaces.ts';
import { reopenMessages } from '../inbox/inbox.ts';
import { processExists } from '../processes/host-process.ts';
import { leaveFile, leftFiles } from './left-files.ts';

interface Taken {
  messageIds: number[];
  /** Absent once the process has failed to print. */
  by?: Whereabouts;
  at: number;
}

export interface Telling {
  /** Call it inside the write that marks these messages as delivered. */
  take(messageIds: number[]): void;
  end(wasPrinted: boolean): void;
}

const FOLDER = join('run', 'telling');

/** No host waits this long. It decides for a process in a container, and for one whose number another has got. */
const LONGEST_MS = 60_000;

export function startTelling(machine: Machine): Telling {
  const files = new Map<string, number[]>();
  const leave = (taken: Omit<Taken, 'at'>) => leaveFile(machine, FOLDER, { ...taken, at: machine.now() });
  return {
    take(messageIds) {
      files.set(leave({ messageIds, by: { pid: process.pid, namespaces: namespacesOf('self') } }), messageIds);
    },
    end(wasPrinted) {
      for (const [file, messageIds] of files) {
        if (!wasPrinted) leave({ messageIds });
        rmSync(file, { force: true });
      }
    },
  };
}

function untold(machine: Machine): { file: string; messageIds: number[] }[] {
  return leftFiles(machine, FOLDER).flatMap((file) => {
    const { messageIds = [], by, at = 0 }: Partial<Taken> = parsePayload(readTextIfPresent(file) ?? '');
    const hasDied = !by || (by.namespaces === namespacesOf('self') && !processExists(by.pid));
    const isOver = hasDied || Math.abs(machine.now() - at) > LONGEST_MS;
    // Its process may have printed and ended since the file was read.
    return isOver && existsSync(file) ? { file, messageIds } : [];
  });
}

/** Any process may do it, but not inside a write: the files must stay until the news is safely back. */
export function takeBackUntold({ store, machine }: Mio): void {
  if (untold(machine).length === 0) return;
  const settled = store.write('wakes', () => {
    const found = untold(machine);
    for (const { messageIds } of found) reopenMessages(store, messageIds);
    return found;
  });
  for (const { file } of settled) rmSync(file, { force: true });
}
