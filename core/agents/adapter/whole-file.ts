// For the hosts whose sessions cannot be read piece by piece.
import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { readTextIfPresent } from '../../base/system/home.ts';
import { say } from '../../contract/message.ts';
import { MAX_VALUES } from '../turns/fields.ts';
import type { TurnRecorder } from '../turns/recorder.ts';

export function warnOfSize(turns: TurnRecorder, path: string, megabytes: number): void {
  turns.warning = say('{name} has over {megabytes} MB, or a record of over {values|#} values, and was skipped.', {
    name: basename(path),
    megabytes,
    values: MAX_VALUES,
  });
}

/** Undefined for a file that is too large, which is not opened. One that is gone reads as empty. */
export function readWhole(path: string, megabytes: number): string | undefined {
  const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  return size > megabytes * 2 ** 20 ? undefined : (readTextIfPresent(path) ?? '');
}
