import { isDeepStrictEqual } from 'node:util';
import { isObject } from '../../base/system/objects.ts';
import { MioError } from '../../contract/errors.ts';
import type { Difference, MigrationPlan } from '../../contract/legacy.ts';
import type { Unworded } from '../../contract/message.ts';
import { say } from '../../contract/message.ts';
import type { OldRecord } from './old-fields.ts';

/** The order of keys does not count, and arrays are compared whole. */
export function differences(legacy: unknown, modular: unknown, path = ''): Difference[] {
  if (!isObject(legacy) || !isObject(modular)) {
    return isDeepStrictEqual(legacy, modular) ? [] : [{ path: path || '$', legacy, modular }];
  }
  const [left, right] = [new Map(Object.entries(legacy)), new Map(Object.entries(modular))];
  return [...new Set([...left.keys(), ...right.keys()])]
    .sort()
    .flatMap((key) => differences(left.get(key), right.get(key), path ? `${path}.${key}` : key));
}

function byId(records: OldRecord[], side: string): Map<string, OldRecord> {
  return new Map(
    records.map((record, at) => {
      if (typeof record.id === 'string' || typeof record.id === 'number') return [String(record.id), record];
      throw new MioError('invalid_input', say('Record {at} of the {side} records has no id.', { at: at + 1, side }));
    }),
  );
}

export function joinRecords(legacyRecords: OldRecord[], modularRecords: OldRecord[]): Unworded<MigrationPlan> {
  const [legacyById, modularById] = [byId(legacyRecords, 'legacy'), byId(modularRecords, 'modular')];
  const pairs = legacyRecords.map((legacy) => {
    const modular = modularById.get(String(legacy.id));
    return { id: String(legacy.id), legacy, modular, diffs: differences(legacy, modular) };
  });
  const lists = {
    unchanged: pairs.filter(({ diffs }) => diffs.length === 0).map(({ legacy }) => legacy),
    toCreate: pairs.filter(({ modular }) => !modular).map(({ legacy }) => legacy),
    extra: modularRecords.filter(({ id }) => !legacyById.has(String(id))),
    conflicts: pairs.filter(({ modular, diffs }) => modular && diffs.length > 0),
  };
  const summary = {
    legacy: legacyRecords.length,
    modular: modularRecords.length,
    unchanged: lists.unchanged.length,
    toCreate: lists.toCreate.length,
    extra: lists.extra.length,
    conflicts: lists.conflicts.length,
  };
  return { schemaVersion: 1, ready: summary.conflicts === 0, ...lists, summary };
}
