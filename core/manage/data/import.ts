import { setImmediate } from 'node:timers/promises';
import { z } from 'zod';
import type { Call } from '../../base/operations/handlers.ts';
import { validate } from '../../base/operations/validate.ts';
import type { Mio } from '../../base/store/mio.ts';
import { type Line, parseLine, readLines } from '../../base/system/json-lines.ts';
import { readTombstones } from '../../base/tombstones/tombstones.ts';
import type { ImportReport } from '../../contract/data.ts';
import { codeOf, MioError, messageOf } from '../../contract/errors.ts';
import { adoptTombstones, RECORD_TOPICS, recordsCovered } from './erase.ts';
import { exportLineReader } from './export-line.ts';
import { createMerger } from './merge-rows.ts';
import { EXPORT_HEADER, RECORD_TABLES, type Row } from './portable.ts';

const MAX_PROBLEMS_LISTED = 100;

/** Other writers get their turn between batches. */
const BATCH_BYTES = 256 * 1024;

const notAnExport = (path: string) =>
  new MioError('invalid_input', `${path} is not an export of Mio. For mio-agent-runtime's data, name its folder.`);

function checkHeader(path: string, line: string): void {
  const format = Number(/^\s*\{\s*"mio":\s*"export",\s*"format":\s*(\d+)/.exec(line)?.[1]);
  if (!format) throw notAnExport(path);
  if (format > EXPORT_HEADER.format) {
    throw new MioError('store_newer', `${path} was exported by a newer Mio. Upgrade Mio to import it.`);
  }
}

/** The lines after the header. */
function* batchesOf(path: string): Generator<Line[]> {
  let sawHeader = false;
  let batch: Line[] = [];
  let bytes = 0;
  for (const line of readLines(path)) {
    if (!sawHeader) {
      const text = line.bytes.toString().trim();
      if (text) checkHeader(path, text);
      sawHeader = text !== '';
      continue;
    }
    batch.push(line);
    bytes += line.bytes.length + 1;
    if (bytes < BATCH_BYTES) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (!sawHeader) throw notAnExport(path);
  yield batch;
}

/** An import never deletes, so what this store still holds is not forgotten on another's word. */
function takeTombstone(mio: Mio, row: Row): void {
  const { machine } = mio;
  const tombstone = validate(
    z.object({ type: z.enum(['record', 'session', 'project']), id: z.string(), at: z.number() }),
    row,
  );
  const isKnown = readTombstones(machine).all.some(({ id, at }) => id === tombstone.id && at >= tombstone.at);
  if (!isKnown && Object.values(recordsCovered(mio, tombstone)).flat().length === 0) adoptTombstones(mio, [tombstone]);
}

function isFaultOfLine(error: unknown): boolean {
  return error instanceof SyntaxError || /^(invalid_input|limit_exceeded|SQLITE_CONSTRAINT)/.test(codeOf(error) ?? '');
}

/** Merges an export into the store. A bad line is reported, and the rest goes in. */
export async function importExport(path: string, { mio, progress, signal }: Call): Promise<ImportReport> {
  const report: ImportReport = { imported: 0, skipped: 0, problems: [] };
  const readLine = exportLineReader(mio.store);
  const merge = createMerger(mio);

  function take({ number, bytes }: Line): void {
    try {
      const line = parseLine(bytes);
      if (!line) return;
      const { table, row } = readLine(line);
      if (table === 'forgotten') takeTombstone(mio, row);
      else {
        const added = merge(table, row);
        if (RECORD_TABLES.includes(table)) report[added ? 'imported' : 'skipped']++;
      }
    } catch (error) {
      if (!isFaultOfLine(error)) throw error;
      report.skipped++;
      if (report.problems.length < MAX_PROBLEMS_LISTED)
        report.problems.push({ file: path, line: number, message: messageOf(error) });
    }
  }

  for (const batch of batchesOf(path)) {
    mio.store.write([...RECORD_TOPICS, 'settings'], () => {
      for (const line of batch) take(line);
    });
    progress({ message: `Imported ${report.imported} records` });
    await setImmediate(undefined, { signal });
  }
  return report;
}
