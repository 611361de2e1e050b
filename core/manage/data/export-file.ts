import { statSync } from 'node:fs';
import type { Mio } from '../../base/store/mio.ts';
import { AheadThread } from '../../base/system/ahead-thread.ts';
import { type Line, parseLine, readLines } from '../../base/system/json-lines.ts';
import { codeOf, type Failure, MioError, reasonOf, toError } from '../../contract/errors.ts';
import { type Message, say, sentences } from '../../contract/message.ts';
import type { SaidTerms } from '../../memory/terms/text.ts';
import { type Columns, exportedColumns, exportLineReader } from './export-line.ts';
import { EXPORT_HEADER, type Row } from './portable.ts';
import { type Reading, readInBatches } from './read-lines.ts';

/** From this size on, a second thread repays its start. */
const READ_AHEAD_BYTES = 4 * 1024 * 1024;
const BATCHES_AHEAD = 8;

export interface ExportFile {
  path: string;
  /** What the user calls it. */
  name: string;
  columns: Columns;
}

/** `said` is a turn's search terms, if the thread that read it made them. */
export type Entry = { table: string; row: Row; said?: SaidTerms } | { keptOut: unknown };

/** One with neither is the last. */
export interface ExportMessage {
  batch?: Reading<Entry>[];
  failure?: Failure;
}

function notAnExport(name: string, cause?: Message): MioError {
  const advice = say('For mio-agent-runtime\'s data, name its folder; for a backup, use "mio restore".');
  return new MioError('invalid_input', sentences(say('{name} is not an export of Mio.', { name }), cause, advice));
}

/** False for a blank line. */
function isHeader(name: string, { number, bytes }: Line): boolean {
  let header: ReturnType<typeof parseLine>;
  try {
    header = parseLine(bytes);
  } catch (error) {
    throw codeOf(error) === 'invalid_input'
      ? notAnExport(name, say('Line {line}: {reason}', { line: number, reason: reasonOf(error) }))
      : error;
  }
  if (!header) return false;
  if (header.mio !== EXPORT_HEADER.mio || typeof header.format !== 'number' || header.format < 1)
    throw notAnExport(name);
  if (header.format > EXPORT_HEADER.format) {
    throw new MioError('store_newer', say('{name} was exported by a newer Mio. Upgrade Mio to import it.', { name }));
  }
  return true;
}

/** The lines of an export after its header. */
function* linesOf(path: string, name: string): Generator<Line> {
  let sawHeader = false;
  for (const line of readLines(path)) {
    if (sawHeader) yield line;
    else sawHeader = isHeader(name, line);
  }
  if (!sawHeader) throw notAnExport(name);
}

export function entriesOf({ path, name, columns }: ExportFile): Generator<Reading<Entry>[]> {
  const readRow = exportLineReader(columns);
  return readInBatches(linesOf(path, name), (line) =>
    line.table === 'kept_out' ? { keptOut: line.row } : readRow(line),
  );
}

/** Checked and redacted: a large one on another core, while this one stores it. */
export async function* readExport(
  { store, machine }: Mio,
  path: string,
  name: string,
): AsyncGenerator<Reading<Entry>[]> {
  const file = { path, name, columns: exportedColumns(store) };
  if (statSync(path).size < READ_AHEAD_BYTES) return yield* entriesOf(file);
  const thread = new AheadThread<ExportFile, ExportMessage>(machine, 'export-file.worker', file, BATCHES_AHEAD);
  try {
    for (;;) {
      const { batch, failure } = await thread.next();
      if (failure) throw toError(failure);
      if (!batch) return;
      yield batch;
    }
  } finally {
    await thread.close();
  }
}
