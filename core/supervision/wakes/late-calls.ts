// A hook must not hold up its host, so one that cannot write in time leaves its call in a file. Otherwise a session
// whose turn had ended would go on counting as busy, and never be woken, and a wake that was heard would be told again.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { parsePayload } from '../../agents/hooks/payload.ts';
import type { HookCall, Moment } from '../../agents/hooks/protocol.ts';
import { readSettings } from '../../base/settings/settings.ts';
import type { Mio } from '../../base/store/mio.ts';
import { privateFolder, readTextIfPresent } from '../../base/system/home.ts';
import type { Machine } from '../../base/system/machine.ts';
import { DAY_MS } from '../../base/system/time.ts';
import { recordCall, trackWhilePaused } from '../tracking/track.ts';
import { confirmWake } from './evidence.ts';
import { leaveFile, leftFiles } from './left-files.ts';
import { wakesHeardIn } from './wording.ts';

interface LateCall {
  host: string;
  call: HookCall;
  wakeIds: string[];
  at: number;
}

const FOLDER = join('run', 'late-calls');

export const lateCallsFolder = (machine: Machine): string => privateFolder(machine, FOLDER);

/** What was typed and printed is not yet redacted, and a session's state does not depend on it. */
function withoutText(moment: Moment): Moment {
  if (moment.type === 'prompt') return { type: 'prompt', prompt: '' };
  if (moment.type === 'tool') return { type: 'tool' };
  return moment.type === 'start' || moment.type === 'stop' ? moment : ({ type: moment.type } as Moment);
}

export function leaveCall(machine: Machine, host: string, call: HookCall): void {
  const kept = { ...call, moment: withoutText(call.moment) };
  leaveFile(machine, FOLDER, { host, call: kept, wakeIds: wakesHeardIn(call), at: machine.now() } satisfies LateCall);
}

export const hasLateCalls = (machine: Machine): boolean => leftFiles(machine, FOLDER).length > 0;

function recordFile(mio: Mio, file: string): void {
  const { host, call, wakeIds = [], at }: Partial<LateCall> = parsePayload(readTextIfPresent(file) ?? '');
  // First, so that a call which cannot be recorded does not block those after it.
  rmSync(file, { force: true });
  if (!host || !call) return;
  for (const id of wakeIds) confirmWake(mio, call.sessionId, id);
  if (mio.machine.now() - (at ?? 0) > DAY_MS) return;
  if (readSettings(mio.store).paused) trackWhilePaused(mio, call);
  else recordCall(mio, host, call);
}

/** Any process may do it. A hook must, before it records a newer call. */
export function recordLateCalls(mio: Mio): void {
  if (!hasLateCalls(mio.machine)) return;
  mio.store.write('sessions', () => {
    for (const file of leftFiles(mio.machine, FOLDER)) recordFile(mio, file);
  });
}
