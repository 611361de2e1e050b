import { type Line, parseLine, readLines } from '../../base/system/json-lines.ts';
import { codeOf, MioError, reasonOf } from '../../contract/errors.ts';
import { type Message, say, sentences } from '../../contract/message.ts';
import { EXPORT_HEADER } from './portable.ts';

/** Other writers get their turn between batches. */
const BATCH_BYTES = 256 * 1024;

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
export function* batchesOf(path: string, name: string): Generator<Line[]> {
  let sawHeader = false;
  let batch: Line[] = [];
  let bytes = 0;
  for (const line of readLines(path)) {
    if (!sawHeader) {
      sawHeader = isHeader(name, line);
      continue;
    }
    batch.push(line);
    bytes += line.bytes.length + 1;
    if (bytes < BATCH_BYTES) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (!sawHeader) throw notAnExport(name);
  yield batch;
}
