import { closeSync, fstatSync, ftruncateSync, openSync, readSync, statSync } from 'node:fs';
import { setImmediate as yieldTurn } from 'node:timers/promises';
import { crc32 } from 'node:zlib';
import type { JobFiles } from '../files.ts';
import { ADDED_NEWLINE, EMPTY_LOG, type LogPosition, LogWriter, NEWLINE, readSegment } from './segments.ts';

const CHUNK_BYTES = 256 << 10;

/** An unfinished line longer than this is examined in pieces. */
const CARRY_BYTES = 64 << 10;

/** At this size the job is held until the spool has been read and emptied. */
const SPOOL_BYTES = 16 << 20;

const FINGERPRINT_BYTES = 64;

export interface IntakePosition extends LogPosition {
  /** How much of the spool is in the log. */
  offset: number;
  /** Of the bytes before the offset, which change when the job truncates its own output and writes on. */
  fingerprint: number;
}

export const NOTHING_READ: IntakePosition = { ...EMPTY_LOG, offset: 0, fingerprint: 0 };

export interface IntakeHooks {
  /** Looks at lines that begin with line `first`. The function it returns is called as the position passes them. */
  examine(lines: Buffer, first: number): Promise<() => void>;
  /** Keeps the job from writing until the returned function is called. */
  hold(): Promise<() => void>;
  /** Saves the position, before the spool is emptied and after. */
  save(): void;
  /** Called between the steps of a long read, which must not hold back its events. */
  report(): void;
}

/** Shared with the matcher's thread and reused, so that a flood makes no garbage. */
const spareBuffers: Buffer[] = [];

function fingerprintAt(spool: number, offset: number): number {
  const bytes = Buffer.alloc(Math.min(offset, FINGERPRINT_BYTES));
  return crc32(bytes.subarray(0, readSync(spool, bytes, 0, bytes.length, offset - bytes.length)));
}

/** Moves a job's output from its spool to its log. Calls must not overlap. After a failure, make a new one. */
export class Intake {
  readonly #files: JobFiles;
  readonly #hooks: IntakeHooks;
  readonly #log: LogWriter;
  /** The unfinished last line, which is in the log already. */
  #carry: Buffer;
  position: IntakePosition;

  constructor(files: JobFiles, position: IntakePosition, hooks: IntakeHooks) {
    const { lines, segment, bytes } = position;
    this.#files = files;
    this.#hooks = hooks;
    this.#log = new LogWriter(files.folder, { lines, segment, bytes });
    this.position = { ...position, ...this.#log.position };
    const last = readSegment(files.folder, this.position.segment);
    this.#carry = Buffer.from(last.subarray(last.lastIndexOf(NEWLINE) + 1).subarray(-CARRY_BYTES));
  }

  get dropped(): number {
    return this.#log.dropped;
  }

  get hasPartialLine(): boolean {
    return this.#carry.length > 0;
  }

  get isBehind(): boolean {
    return statSync(this.#files.spool).size !== this.position.offset;
  }

  /** Reads what the spool holds now, and says whether there was anything. */
  async drain(): Promise<boolean> {
    const spool = openSync(this.#files.spool, 'r+');
    try {
      const size = () => fstatSync(spool).size;
      const end = size();
      let moved = false;
      do {
        if (size() >= SPOOL_BYTES) return await this.#empty(spool);
        if (!(await this.#step(spool))) break;
        moved = true;
      } while (this.position.offset < end);
      return moved;
    } finally {
      closeSync(spool);
    }
  }

  /** For a prompt, which waits without ending its line. */
  async examinePartialLine(): Promise<void> {
    (await this.#hooks.examine(this.#carry, this.position.lines + 1))();
  }

  /** Ends the last line, and adds one of Mio's own if given. */
  async endLine(remark?: string): Promise<void> {
    if (this.hasPartialLine) await this.examinePartialLine();
    const { bytes, segment } = this.position;
    const isOpen = bytes > 0 && readSegment(this.#files.folder, segment).at(-1) !== NEWLINE;
    const added = (isOpen ? ADDED_NEWLINE : '') + (remark ? `[mio] ${remark}\n` : '');
    if (added) this.#log.append(Buffer.from(added));
    this.#carry = Buffer.alloc(0);
    this.position = { ...this.position, ...this.#log.position };
  }

  /** Truncating under a running writer would lose what it writes meanwhile. */
  async #empty(spool: number): Promise<true> {
    const release = await this.#hooks.hold();
    try {
      // A process of another user cannot be held, and may write faster than this reads.
      const limit = fstatSync(spool).size + SPOOL_BYTES;
      while (fstatSync(spool).size < limit && (await this.#step(spool))) this.#hooks.report();
      this.#hooks.save();
      const unread = fstatSync(spool).size - this.position.offset;
      ftruncateSync(spool);
      this.position = { ...this.position, offset: 0, fingerprint: 0 };
      if (unread > 0) await this.endLine(`${unread} bytes of output came too fast and were dropped.`);
      this.#hooks.save();
      return true;
    } finally {
      release();
    }
  }

  async #step(spool: number): Promise<boolean> {
    if (fingerprintAt(spool, this.position.offset) !== this.position.fingerprint) {
      this.position = { ...this.position, offset: 0, fingerprint: 0 };
    }
    const buffer = spareBuffers.pop() ?? Buffer.from(new SharedArrayBuffer(CARRY_BYTES + CHUNK_BYTES));
    try {
      const carried = this.#carry.copy(buffer);
      const read = readSync(spool, buffer, carried, CHUNK_BYTES, this.position.offset);
      if (read === 0) return false;
      const offset = this.position.offset + read;
      const text = buffer.subarray(0, carried + read);
      const fingerprint =
        read < FINGERPRINT_BYTES ? fingerprintAt(spool, offset) : crc32(text.subarray(-FINGERPRINT_BYTES));
      const whole = text.lastIndexOf(NEWLINE) + 1;
      const cut = text.length - whole > CARRY_BYTES ? text.length : whole;
      // The worker matches while this thread counts and writes.
      const examining = this.#hooks.examine(text.subarray(0, cut), this.position.lines + 1);
      const [accept] = await Promise.all([examining, yieldTurn().then(() => this.#log.append(text.subarray(carried)))]);
      this.#carry = Buffer.from(text.subarray(cut));
      this.position = { ...this.#log.position, offset, fingerprint };
      accept();
      return true;
    } finally {
      if (spareBuffers.length < 4) spareBuffers.push(buffer);
    }
  }
}
