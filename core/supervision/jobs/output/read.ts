import { setImmediate as yieldTurn } from 'node:timers/promises';
import { stripAnsi } from '../../../base/matching/ansi.ts';
import type { LogLine, LogPage } from '../../../contract/jobs.ts';
import { displayLine } from './display.ts';
import { ADDED_NEWLINE, listSegments, NEWLINE, readSegment } from './segments.ts';

/** How much of each end of a run is searched for what failed. */
const RUN_END_LINES = 1500;

/** A page stops growing here, however many lines were asked for. */
const PAGE_CHARACTERS = 2_000_000;

export interface LogQuery {
  since?: number | undefined;
  tail?: number | undefined;
  before?: number | undefined;
  limit: number;
  search?: string | undefined;
  ansi?: boolean | undefined;
}

interface Segment {
  first: number;
  bytes: Buffer;
  /** Where each whole line starts, and then where the last one ends. */
  starts: number[];
}

function load(folder: string, first: number): Segment {
  const bytes = readSegment(folder, first);
  const starts = [0];
  for (let at = bytes.indexOf(NEWLINE); at >= 0; at = bytes.indexOf(NEWLINE, at + 1)) starts.push(at + 1);
  return { first, bytes, starts };
}

const lastLine = ({ first, starts }: Segment) => first + starts.length - 2;

function rawLine({ first, bytes, starts }: Segment, n: number): string {
  return n < first ? '' : bytes.toString('utf8', starts[n - first], (starts[n - first + 1] as number) - 1);
}

/** Without `since` it reads the end of the log. `raw` holds the page's lines as the job wrote them. */
export async function readLog(folder: string, query: LogQuery): Promise<Omit<LogPage, 'live'> & { raw: string[] }> {
  const { since = 0, before = Number.POSITIVE_INFINITY, ansi } = query;
  const search = query.search?.toLowerCase();
  const backwards = query.tail !== undefined || query.since === undefined;
  const wanted = Math.min(query.tail ?? query.limit, query.limit);
  const firsts = listSegments(folder);
  const newest = load(folder, firsts.at(-1) ?? 1);
  const total = lastLine(newest);
  const relevant = firsts.filter(
    (first, index) => first < before && (firsts[index + 1] ?? Number.POSITIVE_INFINITY) > since + 1,
  );
  const holds = (text: string) => search === undefined || stripAnsi(text).toLowerCase().includes(search);
  const lines: LogLine[] = [];
  const raw: string[] = [];
  let characters = 0;
  const isFull = () => lines.length >= wanted || characters >= PAGE_CHARACTERS;

  for (const first of backwards ? relevant.reverse() : relevant) {
    if (isFull()) break;
    if (search) await yieldTurn();
    const segment = first === newest.first ? newest : load(folder, first);
    if (search && !holds(segment.bytes.toString())) continue;
    const [from, to] = [Math.max(first, since + 1), Math.min(lastLine(segment), before - 1)];
    for (let step = 0; step <= to - from && !isFull(); step++) {
      const n = backwards ? to - step : from + step;
      const line = rawLine(segment, n);
      if (!holds(line)) continue;
      const text = displayLine(line, { ansi, previous: rawLine(segment, n - 1) });
      // Searching must not confirm a secret that the line no longer shows.
      if (!holds(text)) continue;
      lines.push({ n, text });
      raw.push(line);
      characters += line.length;
    }
  }
  if (backwards) for (const list of [lines, raw]) list.reverse();
  const rest = newest.bytes.subarray(newest.starts.at(-1)).toString();
  return {
    lines,
    next: !backwards && isFull() ? (lines.at(-1)?.n ?? since) : total,
    total,
    dropped: (firsts[0] ?? 1) - 1,
    partial: displayLine(rest, { ansi }) || null,
    raw,
  };
}

/** The lines from `firstLine` on, or both ends of them. */
export async function readRun(folder: string, firstLine: number): Promise<string[]> {
  const query = { since: firstLine - 1, limit: RUN_END_LINES };
  const head = await readLog(folder, query);
  const tail = await readLog(folder, { ...query, since: head.next, tail: RUN_END_LINES });
  return [...head.lines, ...tail.lines].map(({ text }) => text);
}

function withoutAddedNewlines(bytes: Buffer): Buffer {
  const at = bytes.indexOf(ADDED_NEWLINE);
  if (at < 0) return bytes;
  const rest = bytes.subarray(at + ADDED_NEWLINE.length);
  // A remark of Mio's own still begins its line.
  const gap = Buffer.from(rest.toString('latin1', 0, 6) === '[mio] ' ? '\n' : '');
  return Buffer.concat([bytes.subarray(0, at), gap, withoutAddedNewlines(rest)]);
}

/**
 * Follows a log byte for byte. Each call gives what is new, with the first line of its segment, and how many lines the
 * cap took before they were read.
 */
export function followBytes(folder: string): () => Generator<{ bytes: Buffer; first: number; skipped: number }> {
  let segment = 1;
  let offset = 0;
  let lines = 0;
  return function* () {
    for (const first of listSegments(folder).filter((number) => number >= segment)) {
      const { bytes, starts } = load(folder, first);
      const isNext = first > segment;
      if (!isNext && bytes.length <= offset) continue;
      yield {
        bytes: withoutAddedNewlines(bytes.subarray(isNext ? 0 : offset)),
        first,
        skipped: isNext ? first - 1 - lines : 0,
      };
      [segment, offset, lines] = [first, bytes.length, first + starts.length - 2];
    }
  };
}
