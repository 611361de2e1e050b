import { hash } from 'node:crypto';
import { closeSync, createReadStream, openSync, readSync } from 'node:fs';
import { pipeline } from 'node:stream';
import { createZstdDecompress } from 'node:zlib';
import type { FileTranscripts } from '../../agents/adapter/transcripts.ts';
import { MAX_VALUES } from '../../agents/turns/fields.ts';
import { TurnRecorder, UNKNOWN_FORMAT } from '../../agents/turns/recorder.ts';
import { wasPaused } from '../../base/kept-out/gate.ts';
import { decoded, type Message, say } from '../../contract/message.ts';
import { BadLines } from './bad-lines.ts';
import { type Bookmark, type Checkpoint, type Position, TURNS_PER_CHECKPOINT } from './cursors.ts';
import type { LiveReadings, Reading } from './live-readings.ts';
import { MAX_RECORD_BYTES } from './long-record.ts';
import type { Source } from './places.ts';
import { type Line, RecordSplitter } from './records.ts';
import type { Rules } from './rules.ts';

/** Small enough to stay in the processor's cache until it is parsed. */
export const CHUNK_BYTES = 128 * 1024;
export const HALF_WRITTEN = say('Its last record is incomplete or not valid JSON. It will be read once it is whole.');
const MARK_BYTES = 256;
/** Even inside one endless turn, other work gets its chance this often. */
const BYTES_PER_CHECKPOINT = 16 * 1024 * 1024;
/** A new file may well begin with a few kinds of bookkeeping that Mio has not met. */
const UNKNOWN_RECORDS_TO_WARN = 3;

interface FileCursor {
  /** Where the last turn begins. It is read again from there, so that none of its text has to be saved. */
  start: number;
  end: number;
  /** A hash of the first bytes and those before `end`: inodes are reused, and a truncated file can grow back. */
  mark: string;
  /** Turns that begin before this may have been written during a pause. Only for a host that records no times. */
  hiddenBefore?: number;
}

export interface FileRead {
  source: Source;
  transcripts: FileTranscripts;
  bookmark: Bookmark | undefined;
  fromStart: boolean;
  rules: Rules;
  now: number;
  buffer: Buffer;
  live: LiveReadings | undefined;
}

function markOf(file: number, end: number): string {
  const length = Math.min(MARK_BYTES, end);
  const bytes = Buffer.alloc(2 * length);
  readSync(file, bytes, 0, length, 0);
  readSync(file, bytes, length, length, end - length);
  return hash('sha256', bytes).slice(0, 16);
}

function* chunksOf(file: number, from: number, to: number, buffer: Buffer): Generator<Buffer> {
  for (let offset = from; offset < to; ) {
    const length = readSync(file, buffer, 0, Math.min(buffer.length, to - offset), offset);
    if (length === 0) return;
    offset += length;
    yield buffer.subarray(0, length);
  }
}

/** Errors surface through the stream that is returned. */
const decompressed = (path: string): AsyncIterable<Buffer> =>
  pipeline(createReadStream(path), createZstdDecompress({ chunkSize: 256 * 1024 }), () => {});

function startReading(file: number, read: FileRead, start: number, unreadFrom: number): Required<Reading> {
  const { source, transcripts, buffer } = read;
  const turns = new TurnRecorder(start, source.modifiedAt);
  turns.unreadFrom = unreadFrom;
  const take = transcripts.reader(turns, source.path);
  const splitter = new RecordSplitter(0, false);
  for (const chunk of chunksOf(file, 0, start, buffer.subarray(0, 32 * 1024))) {
    for (const { record } of splitter.push(chunk)) {
      if (!record) continue;
      // A first record that is a prompt belongs to a turn that has been stored, and is no header.
      const probe = new TurnRecorder(0, source.modifiedAt);
      transcripts.reader(probe, source.path)(record);
      if (!probe.open) take(record);
      return { turns, take };
    }
  }
  return { turns, take };
}

function faultNotice({ start, fault }: Line): Message {
  const cause =
    fault === 'damaged'
      ? say('is not valid JSON')
      : say('holds over {limit} MB of structure or {values|#} values', {
          limit: MAX_RECORD_BYTES / 2 ** 20,
          values: MAX_VALUES,
        });
  return say('The line at byte {start} {cause} and was skipped. The other lines were read.', { start, cause });
}

async function* readOpenFile(file: number, read: FileRead): AsyncGenerator<Checkpoint> {
  const { source, transcripts, bookmark, rules, live } = read;
  const isCompressed = source.path.endsWith('.zst');
  const isOneDocument = source.path.endsWith('.json');
  const canResume = !isCompressed && !isOneDocument;
  const saved: FileCursor | undefined = JSON.parse(bookmark?.cursor ?? 'null') ?? undefined;
  const intact = saved && saved.end <= source.size && saved.mark === markOf(file, saved.end) ? saved : undefined;
  const mayBeMended = transcripts.faultOf && bookmark?.warning;
  const resumed = read.fromStart || mayBeMended ? undefined : intact;
  const kept = live?.take(source.path, resumed && bookmark?.cursor);
  const begin = (kept ? resumed?.end : transcripts.counts ? 0 : resumed?.start) ?? 0;
  const { turns, take } = kept ?? startReading(file, read, begin, resumed?.end ?? 0);
  const grewInPause =
    transcripts.untimed &&
    intact?.end !== source.size &&
    wasPaused(rules, intact && bookmark ? bookmark.readAt : source.createdAt, source.modifiedAt);
  const hiddenBefore = grewInPause ? source.size : intact?.hiddenBefore;
  if (transcripts.untimed) turns.at(source.modifiedAt);
  turns.hiddenBefore = hiddenBefore ?? 0;

  let from: Position | undefined = bookmark;
  let end = begin;
  let lastCheckpointAt = begin;
  let newLines = 0;
  let notice: Message | undefined;
  const counts = { known: 0, unknown: 0 };
  const badLines = transcripts.faultOf && new BadLines(transcripts.faultOf);
  // Lines can be numbered only from the start.
  const needsWhole = () => turns.needsHistory || (begin > 0 && badLines?.warning !== undefined);

  function takeLine(line: Line): void {
    const isNew = line.start >= (resumed?.end ?? 0);
    end = line.end;
    if (badLines?.refuses(line)) return;
    if (line.fault && isNew) notice ??= faultNotice(line);
    if (!line.record && !line.fault) return;
    if (isNew) newLines++;
    turns.position = line.start;
    counts[line.record && take?.(line.record) ? 'known' : 'unknown']++;
  }

  function checkpoint(version: string): Checkpoint {
    const cursor: FileCursor = { start: turns.openedAt, end, mark: markOf(file, end), hiddenBefore };
    const to = { version, cursor: canResume ? JSON.stringify(cursor) : null };
    const isFromStart = begin === 0;
    const isStrange = counts.unknown >= (counts.known > 0 ? UNKNOWN_RECORDS_TO_WARN : 2) && !turns.open;
    const warning = isStrange || turns.isOneSided ? UNKNOWN_FORMAT : (badLines?.warning ?? turns.warning);
    const point: Checkpoint = {
      source,
      part: '',
      from,
      to,
      warning: warning ?? (resumed?.start ? decoded(bookmark?.warning ?? null) : null),
      isFromStart: isFromStart && lastCheckpointAt === begin,
      turns: turns.takeClosed(),
      amendments: turns.takeAmendments(false),
      untimed: transcripts.untimed,
      newLines,
      bytesDone: Math.min(end, source.size),
      notice,
    };
    [from, lastCheckpointAt, newLines, notice] = [to, end, 0, undefined];
    return point;
  }

  const readWhole = () =>
    readOpenFile(file, { ...read, bookmark: bookmark && { ...bookmark, ...from }, fromStart: true });
  const splitter = new RecordSplitter(begin, isOneDocument);
  for await (const chunk of isCompressed
    ? decompressed(source.path)
    : chunksOf(file, begin, source.size, read.buffer)) {
    for (const line of splitter.push(chunk)) {
      takeLine(line);
      if (needsWhole()) return yield* readWhole();
      if (turns.closedCount >= TURNS_PER_CHECKPOINT || end - lastCheckpointAt >= BYTES_PER_CHECKPOINT)
        yield checkpoint('');
    }
  }
  const rest = splitter.rest();
  if (rest?.fault === 'too long' && isOneDocument) turns.warning = faultNotice(rest);
  else if (rest?.fault) notice ??= HALF_WRITTEN;
  else if (rest) takeLine(rest);
  if (needsWhole()) return yield* readWhole();

  const settlesAt = turns.settlesAt(source.modifiedAt, read.now, transcripts.untimed);
  const last = checkpoint(settlesAt ? '' : source.version);
  last.turns.push(...turns.openTurn(!settlesAt));
  last.amendments?.push(...turns.takeAmendments(true));
  if (canResume) live?.keep(source.path, last.to.cursor, { turns, take });
  yield { ...last, settlesAt };
}

export async function* readFile(read: FileRead): AsyncGenerator<Checkpoint> {
  const file = openSync(read.source.path, 'r');
  try {
    yield* readOpenFile(file, read);
  } finally {
    closeSync(file);
  }
}
