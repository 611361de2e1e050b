// A hook must not hold up its host, so one that cannot write in time leaves its call in a file. Otherwise a session
// whose turn had ended would go on counting as busy, and never be woken, and a wake that was heard would be told again.
import { existsSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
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
  const late: LateCall = { host, call: kept, wakeIds: wakesHeardIn(call), at: machine.now() };
  // Named by a clock that all processes share and that never steps, which keeps the files in order.
  const draft = join(lateCallsFolder(machine), `${process.hrtime.bigint()}`.padStart(24, '0'));
  writeFileSync(draft, JSON.stringify(late), { mode: 0o600 });
  renameSync(draft, `${draft}.json`);
}

/** Oldest first. */
function lateFiles({ mioHome }: Machine): string[] {
  const folder = join(mioHome, FOLDER);
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.json')) : [];
  return names.sort().map((name) => join(folder, name));
}

export const hasLateCalls = (machine: Machine): boolean => lateFiles(machine).length > 0;

function recordFile(mio: Mio, file: string): void {
  const { host, call, wakeIds = [], at }: Partial<LateCall> = parsePayload(readTextIfPresent(file) ?? '');
  if (!host || !call) return;
  for (const id of wakeIds) confirmWake(mio, call.sessionId, id);
  if (mio.machine.now() - (at ?? 0) > DAY_MS) return;
  if (readSettings(mio.store).paused) trackWhilePaused(mio, call);
  else recordCall(mio, host, call);
}

function recordOrDrop(mio: Mio, file: string): void {
  try {
    recordFile(mio, file);
  } catch (error) {
    // A call that cannot be recorded must not block those after it.
    rmSync(file, { force: true });
    throw error;
  }
}

/**
 * Any process may do it, but not inside a write: the files stay until their calls are committed. After a death in between
 * they are recorded again, which changes nothing, since a hook does this before it records a newer call.
 */
export function recordLateCalls(mio: Mio): void {
  if (!hasLateCalls(mio.machine)) return;
  const recorded = mio.store.write('sessions', () => {
    const files = lateFiles(mio.machine);
    for (const file of files) recordOrDrop(mio, file);
    return files;
  });
  for (const file of recorded) rmSync(file, { force: true });
}
