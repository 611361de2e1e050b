import { type Line, parseLine, readLines } from '../../base/system/json-lines.ts';
import { codeOf, MioError, reasonOf } from '../../contract/errors.ts';
import { type Message, say, sentences } from '../../contract/message.ts';
import { EXPORT_HEADER } from './portable.ts';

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
export function* linesOf(path: string, name: string): Generator<Line> {
  let sawHeader = false;
  for (const line of readLines(path)) {
    if (sawHeader) yield line;
    else sawHeader = isHeader(name, line);
  }
  if (!sawHeader) throw notAnExport(name);
}
