// When a job's lines were read. The log holds only the job's own bytes, so the times lie beside it.
import { appendFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readTextIfPresent } from '../../base/system/home.ts';
import { isoTime } from '../../base/system/text.ts';
import type { LogLine } from '../../contract/jobs.ts';

/** About 20,000 marks. Past it the older half is thinned, so old lines' times grow coarser. */
const LARGEST_BYTES = 512 << 10;

/** The lines up to `line` had been read by `at`. */
interface Mark {
  line: number;
  at: number;
}

const timesFile = (folder: string) => join(folder, 'times');
const spelled = ({ line, at }: Mark) => `${line} ${at}\n`;

function readMarks(folder: string): Mark[] {
  const marks = (readTextIfPresent(timesFile(folder)) ?? '').matchAll(/^(\d+) (\d+)\n/gm);
  return [...marks].map(([, line, at]) => ({ line: Number(line), at: Number(at) }));
}

export function markTime(folder: string, mark: Mark): void {
  const file = timesFile(folder);
  appendFileSync(file, spelled(mark), { mode: 0o600 });
  if (statSync(file).size < LARGEST_BYTES) return;
  const marks = readMarks(folder);
  const kept = marks.filter((_, index) => index % 2 === 1 || index > marks.length / 2);
  writeFileSync(`${file}.new`, kept.map(spelled).join(''), { mode: 0o600 });
  renameSync(`${file}.new`, file);
}

/** `lines` are in order. Those that no mark covers yet get the time `otherwise`. */
export function withTimes(folder: string, lines: LogLine[], otherwise: number): LogLine[] {
  const marks = readMarks(folder).values();
  let mark = marks.next().value;
  return lines.map((line) => {
    while (mark && mark.line < line.n) mark = marks.next().value;
    return { ...line, at: isoTime(mark?.at ?? otherwise) };
  });
}
