import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { redactJson } from '../../base/redaction/redact.ts';
import { derivedId } from '../../base/system/ids.ts';
import { parseLine, readLines } from '../../base/system/json-lines.ts';
import { MioError, reasonOf } from '../../contract/errors.ts';
import type { OldProblem } from '../../contract/legacy.ts';
import { say, type Unworded } from '../../contract/message.ts';
import { OldFields, type OldRecord } from './old-fields.ts';
import { type Columns, OLD_KINDS, type OldKind } from './old-files.ts';

/** An old record, redacted and ready to store. */
export interface OldEntry {
  kind: OldKind;
  id: string;
  /** Null for a global record. */
  projectName: string | null;
  time: number;
  /** False when neither a field nor the id gives the time. */
  isDated: boolean;
  columns: Columns;
  record: OldRecord;
}

export function isOldHome(folder: string): boolean {
  return OLD_KINDS.some(({ files }) => files.some((file) => existsSync(join(folder, file))));
}

function toEntry(kind: OldKind, record: OldRecord, fileTime: number): OldEntry {
  const fields = new OldFields(record);
  const id = fields.text('id')?.trim() || derivedId('old', kind.name, JSON.stringify(record));
  const timeField = record[kind.timeField] === undefined && 'createdAt' in record ? 'createdAt' : kind.timeField;
  const ownTime = fields.time(timeField) ?? /_(\d{13})_/.exec(id)?.[1];
  const time = Number(ownTime ?? fileTime);
  const projectName = kind.table === 'notes' && fields.isGlobal() ? null : fields.text('project')?.trim() || null;
  return { kind, id, projectName, time, isDated: ownTime !== undefined, columns: kind.columns(fields, time), record };
}

/** Every record of an old home, once. Each line that cannot be taken goes to `report`. Changes no file. */
export function* readOldHome(folder: string, report: (problem: Unworded<OldProblem>) => void): Generator<OldEntry> {
  const seen = new Map<string, { place: string; digest: string }>();

  function isFirst({ id, record }: OldEntry, place: string): boolean {
    const digest = derivedId('', JSON.stringify(record));
    const earlier = seen.get(id);
    if (earlier && earlier.digest !== digest)
      throw new MioError('conflict', say('A different record has this id, at {place}.', { place: earlier.place }));
    if (!earlier) seen.set(id, { place, digest });
    return !earlier;
  }

  function* readFile(kind: OldKind, name: string): Generator<OldEntry> {
    const file = join(folder, name);
    const fileTime = Math.floor(statSync(file).mtimeMs);
    for (const { number, bytes } of readLines(file)) {
      try {
        const record = parseLine(bytes);
        const entry = record && toEntry(kind, redactJson(record), fileTime);
        if (entry && isFirst(entry, `${name}:${number}`)) yield entry;
      } catch (error) {
        const message = error instanceof RangeError ? say('The record is nested too deeply.') : reasonOf(error);
        report({ file, line: number, message });
      }
    }
  }

  for (const kind of OLD_KINDS) {
    for (const name of kind.files.filter((name) => existsSync(join(folder, name)))) {
      try {
        yield* readFile(kind, name);
      } catch (error) {
        report({
          file: join(folder, name),
          line: 0,
          message: say('The file cannot be read ({reason}).', { reason: reasonOf(error) }),
        });
      }
    }
  }
}
