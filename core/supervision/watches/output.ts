import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { stripAnsi } from '../../base/matching/ansi.ts';
import { redact } from '../../base/redaction/redact.ts';
import type { Mio } from '../../base/store/mio.ts';
import { readTextIfPresent } from '../../base/system/home.ts';
import type { Machine } from '../../base/system/machine.ts';
import { clip } from '../../base/system/text.ts';
import { MAX_OUTPUT_LINES } from '../../contract/watches.ts';
import { displayLine } from '../jobs/output/display.ts';
import type { WatchRow } from './rows.ts';
import { readSpec, watchFolder, writeWatchFile } from './spec.ts';
import { LogFile } from './tail.ts';

export const OUTPUT_BYTES = 64 << 10;
const LINE_CHARACTERS = 2000;

export function splitLines(text: string): string[] {
  return stripAnsi(text).split(/\r\n?|\n/);
}

/** Redacted in one piece and before any line is cut, since a secret can span lines and half of one is not recognised. */
function lastLines(text: string): string[] {
  return splitLines(redact(stripAnsi(text.slice(-OUTPUT_BYTES))))
    .filter((line) => line.trim() !== '')
    .slice(-MAX_OUTPUT_LINES)
    .map((line, index, lines) => clip(displayLine(line, { previous: lines[index - 1] }), LINE_CHARACTERS));
}

/** Keeps a check's latest output, or a file's ending as it was at the verdict. A full disk must not hold the verdict back. */
export function keepOutput({ machine, log }: Mio, id: string, text: string): void {
  try {
    writeWatchFile(machine, `${id}.log`, lastLines(text).join('\n'));
  } catch (error) {
    log.error(`Keeping the output of ${id} failed`, error);
    // An earlier run's would pass for this one's.
    rmSync(join(watchFolder(machine), `${id}.log`), { force: true });
  }
}

export async function readOutput(machine: Machine, { id, settings }: WatchRow): Promise<string[]> {
  const path = readSpec(machine, id)?.path;
  if (path)
    return lastLines(
      await LogFile.with({ machine, path, access: settings.access }, (file) => file.ending(OUTPUT_BYTES)).catch(
        () => '',
      ),
    );
  return lastLines(readTextIfPresent(join(watchFolder(machine), `${id}.log`)) ?? '');
}
