// Takes off the remote what must no longer be there, whoever wrote it: a machine that is away cannot be waited for.
import { validate } from '../../base/operations/validate.ts';
import { parseLine } from '../../base/system/json-lines.ts';
import { readTombstones } from '../../base/tombstones/tombstones.ts';
import { isMessage } from '../../contract/message.ts';
import { hasGap, withoutRetelling } from '../../memory/observer/gaps.ts';
import { compareStored } from '../data/portable.ts';
import { isFaultOfLine } from '../data/read-lines.ts';
import type { RemoteFile } from './files.ts';
import { queueAll } from './ledger.ts';
import { type RecordLine, recordSchema, travelGate } from './records.ts';
import type { Round } from './round.ts';
import { WITH_NOTES } from './tables.ts';

const SMALL_BYTES = 64 * 1024;

/** Each sync leaves a small file, and a new machine has to open them all. */
const MAX_SMALL_FILES = 300;

const isSmall = ({ size }: RemoteFile) => size < SMALL_BYTES;

export const isCluttered = (files: RemoteFile[]): boolean => files.filter(isSmall).length > MAX_SMALL_FILES;

/** Gives what stays of a turn's line: the very same object if all of it does. */
function turnSieve({ mio }: Round): (line: RecordLine) => RecordLine | undefined {
  const { store, machine } = mio;
  const mayTravel = travelGate(mio);
  const { covers } = readTombstones(machine);
  return (line) => {
    const { row, project } = line;
    const sessionId = String(row.session_id);
    // With no time, since this machine's retention is not the remote's.
    const isForgotten = covers({ id: String(row.id), sessionId, time: Number.POSITIVE_INFINITY });
    const isOutdated = (compareStored(store, 'turns', row) ?? 0) > 0;
    if (line.table !== 'turns' || isForgotten || isOutdated || !mayTravel('turns', row, project)) return undefined;
    if (!hasGap(store, sessionId)) return line;
    const given = JSON.parse(String(row.passages ?? '[]'));
    if (!Array.isArray(given) || given.includes(null)) return undefined;
    const passages = withoutRetelling(store, sessionId, given);
    if (passages.length === given.length && !row.host_title) return line;
    return { ...line, row: { ...row, passages: JSON.stringify(passages), host_title: null } };
  };
}

/** Undefined when the file can stay as it is. What cannot be read goes, since it may hold anything. */
async function remainsOf(
  round: Round,
  file: RemoteFile,
  sieve: ReturnType<typeof turnSieve>,
  evenIfWhole: boolean,
): Promise<RecordLine[] | undefined> {
  const content = await round.files.read(file);
  if (isMessage(content)) return [];
  let isWhole = true;
  const remains = content.lines.flatMap((bytes) => {
    try {
      const line = validate(recordSchema, parseLine(bytes));
      const left = sieve(line);
      isWhole &&= left === line;
      return left ?? [];
    } catch (error) {
      if (!isFaultOfLine(error)) throw error;
      isWhole = false;
      return [];
    }
  });
  return isWhole && !evenIfWhole ? undefined : remains;
}

/**
 * Every machine holds all notes, so their files go and are written anew from the queue; that also drops the earlier
 * versions, with what they took from a forgotten record. A machine may lack turns, so their files are sifted.
 */
export async function tidy(round: Round, files: RemoteFile[]): Promise<{ removed: RemoteFile[]; added: RemoteFile[] }> {
  const gathers = isCluttered(files);
  const sieve = turnSieve(round);
  const removed = files.filter(({ kind }) => kind === 'notes' || (kind === 'first' && gathers));
  const added: RemoteFile[] = [];
  for (const table of WITH_NOTES) queueAll(round.mio.store, table);
  let gathered: RecordLine[] = [];
  let order: number | undefined;

  async function flush(): Promise<void> {
    added.push(...(await round.files.write('turns', order ?? 0, gathered)));
    [gathered, order] = [[], undefined];
  }

  const turnFiles = files.filter(({ kind }) => kind === 'turns');
  for (const [done, file] of turnFiles.entries()) {
    round.progress({ message: 'Tidying the remote', done, total: turnFiles.length });
    const remains = await remainsOf(round, file, sieve, gathers && isSmall(file));
    if (remains) {
      removed.push(file);
      order ??= file.order;
      for (const line of remains) gathered.push(line);
    }
    if (!isSmall(file)) await flush();
  }
  await flush();
  return { removed, added };
}
