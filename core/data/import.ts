import { createReadStream } from 'node:fs';
import { z } from 'zod';
import type { ImportReport } from '../contract/data.ts';
import { codeOf, MioError, messageOf } from '../contract/errors.ts';
import type { Call } from '../dispatch/handlers.ts';
import { validate } from '../dispatch/validate.ts';
import type { Mio } from '../store/mio.ts';
import { RECORD_TOPICS, recordsCovered } from './erase.ts';
import { exportLineReader } from './export-line.ts';
import { createMerger } from './merge-rows.ts';
import { EXPORT_HEADER, RECORD_TABLES, type Row } from './portable.ts';
import { addTombstones, readTombstones } from './tombstones.ts';

const MAX_LINE_LENGTH = 32_000_000;
const MAX_PROBLEMS_LISTED = 100;

/** The file's lines, a read at a time. PowerShell's redirection saves UTF-16, which a byte order mark announces. */
async function* lineBatches(path: string): AsyncGenerator<string[]> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let rest = '';
  for await (const chunk of createReadStream(path, { highWaterMark: 256 * 1024 })) {
    decoder ??= new TextDecoder(
      { fffe: 'utf-16le', feff: 'utf-16be' }[chunk.toString('hex', 0, 2) as string] ?? 'utf-8',
      { fatal: true },
    );
    const lines = (rest + decoder.decode(chunk, { stream: true })).split(/\r\n|\n|\r(?=.)/);
    rest = lines.pop() ?? '';
    if (rest.length > MAX_LINE_LENGTH) throw new MioError('limit_exceeded', `${path} has a line that is too long.`);
    yield lines;
  }
  yield [rest];
}

function checkHeader(path: string, line: string): void {
  const format = Number(/^\s*\{\s*"mio":\s*"export",\s*"format":\s*(\d+)/.exec(line)?.[1]);
  if (format > EXPORT_HEADER.format) {
    throw new MioError('store_newer', `${path} was exported by a newer Mio. Upgrade Mio to import it.`);
  }
  if (format) return;
  throw new MioError(
    'invalid_input',
    `${path} is not an export of Mio. For mio-agent-runtime's data, name its folder.`,
  );
}

/** An import never deletes, so what this store still holds is not forgotten on another's word. */
function takeTombstone({ store, machine }: Mio, row: Row): void {
  const tombstone = validate(
    z.object({ type: z.enum(['record', 'session', 'project']), id: z.string(), at: z.number() }),
    row,
  );
  const isKnown = readTombstones(machine).all.some(({ id, at }) => id === tombstone.id && at >= tombstone.at);
  if (!isKnown && Object.values(recordsCovered(store, tombstone)).flat().length === 0)
    addTombstones(machine, [tombstone]);
}

function isFaultOfLine(error: unknown): boolean {
  return error instanceof SyntaxError || /^(invalid_input|limit_exceeded|SQLITE_CONSTRAINT)/.test(codeOf(error) ?? '');
}

/** Merges an export into the store. A bad line is reported, and the rest goes in. */
export async function importExport(path: string, { mio, progress, signal }: Call): Promise<ImportReport> {
  const report: ImportReport = { imported: 0, skipped: 0, problems: [] };
  const readLine = exportLineReader(mio.store);
  const merge = createMerger(mio);
  let number = 0;
  let sawHeader = false;

  function take(line: string): void {
    try {
      const { table, row } = readLine(JSON.parse(line));
      if (table === 'forgotten') takeTombstone(mio, row);
      else {
        const added = merge(table, row);
        if (table in RECORD_TABLES) report[added ? 'imported' : 'skipped']++;
      }
    } catch (error) {
      if (!isFaultOfLine(error)) throw error;
      report.skipped++;
      if (report.problems.length < MAX_PROBLEMS_LISTED)
        report.problems.push({ file: path, line: number, message: messageOf(error) });
    }
  }

  try {
    for await (const lines of lineBatches(path)) {
      signal.throwIfAborted();
      mio.store.write([...RECORD_TOPICS, 'settings'], () => {
        for (const line of lines) {
          number++;
          if (!line.trim()) continue;
          if (sawHeader) take(line);
          else checkHeader(path, line);
          sawHeader = true;
        }
      });
      progress({ message: `Imported ${report.imported} records` });
    }
  } catch (error) {
    if (codeOf(error) !== 'ERR_ENCODING_INVALID_ENCODED_DATA') throw error;
    throw new MioError(
      'invalid_input',
      `${path} is not UTF-8 text after line ${number}. Save it as UTF-8 and import it again.`,
    );
  }
  if (!sawHeader) checkHeader(path, '');
  return report;
}
