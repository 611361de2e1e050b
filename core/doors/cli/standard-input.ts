import { decodeText } from '../../base/system/decode.ts';
import { MioError } from '../../contract/errors.ts';
import { verbatim } from '../../contract/message.ts';

/** Far more than any operation takes, and soon reached by a pipe that never ends. */
const MAX_BYTES = 16 * 2 ** 20;

/** With line feeds, whatever ended its lines. */
export async function readStandardInput(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_BYTES) throw new MioError('limit_exceeded', verbatim('Standard input is longer than 16 MB.'));
    chunks.push(chunk);
  }
  return decodeText(Buffer.concat(chunks), 'Standard input').replace(/\r\n?/g, '\n');
}
