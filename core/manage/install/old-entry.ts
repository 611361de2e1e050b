import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Machine } from '../../base/system/machine.ts';
import { type Message, say } from '../../contract/message.ts';
import type { FilePlan } from './plan.ts';

/** The old server's name as a key, and not as the end of the default home's path. */
const OLD_ENTRY = /(?<![./\\])mio-intelligence|mcp_servers\.mio-intelligence/;
const DATA_FOLDER = /MIO_DATA_DIR["']?\s*[:=]\s*["']?([^"'\r\n,}]+)/;

export function replacesOldEntry({ current, next }: FilePlan): boolean {
  return OLD_ENTRY.test(current?.text ?? '') && !OLD_ENTRY.test(next ?? '');
}

/** The entry that goes may be the only thing that knows where the old records are. */
export function importAdvice({ mioHome }: Machine, { current }: FilePlan): Message | undefined {
  const folder = DATA_FOLDER.exec(current?.text ?? '')?.[1]?.replaceAll('\\\\', '\\');
  if (!folder || !existsSync(folder) || resolve(folder) === mioHome) return undefined;
  return say('The old entry kept its records in {folder}. Run "mio import" with that folder to bring them over.', {
    folder,
  });
}
