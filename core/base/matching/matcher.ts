import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { type Machine, programPath } from '../system/machine.ts';
import { isRuledOut } from './literals.ts';
import { checkPattern, compilePattern } from './pattern.ts';
import type { Matches, ScanOptions } from './scan.ts';

/** The deadline is counted in ticks, so that neither a sleeping machine nor a busy main thread condemns a pattern. */
const TICK_MS = 100;
const DEADLINE_TICKS = 10;

export interface MatchRequest {
  pattern: string;
  text: string | Uint8Array;
  options: ScanOptions;
}

export interface MatchResult extends Matches {
  /** The pattern ran past its deadline and nothing is known. Do not send it again. */
  timedOut: boolean;
}

/** Runs users' patterns in one worker thread, one batch at a time. The worker keeps no process alive. */
class Matcher {
  readonly #program: string;
  #worker: Worker | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(program: string) {
    this.#program = program;
  }

  match(request: MatchRequest): Promise<MatchResult> {
    const result = this.#queue.then(() => this.#run(request));
    this.#queue = result.catch(() => {});
    return result;
  }

  /** The next batch starts a new worker. */
  rest(): void {
    this.#queue = this.#queue.then(() => {
      void this.#worker?.terminate();
      this.#worker = undefined;
    });
  }

  async #start(): Promise<Worker> {
    // A small young generation keeps a flood of short-lived lines from growing the heap.
    const worker = new Worker(this.#program, { resourceLimits: { maxYoungGenerationSizeMb: 4 } });
    await once(worker, 'message');
    return worker;
  }

  async #run(request: MatchRequest): Promise<MatchResult> {
    this.#worker ??= await this.#start();
    const worker = this.#worker;
    const { promise, resolve } = Promise.withResolvers<Matches | undefined>();
    // A pattern can also overflow the stack or the heap.
    const giveUp = () => resolve(undefined);
    let ticks = 0;
    const timer = setInterval(() => ++ticks < DEADLINE_TICKS || giveUp(), TICK_MS);
    worker.once('message', resolve).once('error', giveUp).postMessage(request);
    const matches = await promise;
    clearInterval(timer);
    if (matches) {
      worker.off('error', giveUp).unref();
      return { ...matches, timedOut: false };
    }
    this.#worker = undefined;
    await worker.terminate();
    return { count: 0, lines: [], timedOut: true };
  }
}

const matchers = new WeakMap<Machine, Matcher>();

/** Gives back the worker's memory, at the price of a slower next batch. */
export function restMatcher(machine: Machine): void {
  matchers.get(machine)?.rest();
}

/**
 * Finds the lines of `text` that match, ignoring ANSI codes. Send whole lines in batches of up to about 512 KB, never
 * one line a call. Bytes are read as UTF-8, and are not copied when they lie in a SharedArrayBuffer.
 */
export async function matchLines(
  machine: Machine,
  pattern: string,
  text: string | Uint8Array,
  options: ScanOptions = {},
): Promise<MatchResult> {
  checkPattern('pattern', pattern);
  // Most of a flood stops here, and is spared the trip to the worker.
  const raw = typeof text === 'string' ? text : Buffer.from(text.buffer, text.byteOffset, text.length);
  if (isRuledOut(compilePattern(pattern), raw)) return { count: 0, lines: [], timedOut: false };
  const matcher = matchers.get(machine) ?? new Matcher(programPath(machine, 'matcher.worker'));
  matchers.set(machine, matcher);
  return matcher.match({ pattern, text, options });
}
