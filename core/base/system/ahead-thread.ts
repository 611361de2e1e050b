// A thread that reads ahead of the one that stores, but only so far.
import { on } from 'node:events';
import { setFlagsFromString } from 'node:v8';
import { parentPort, Worker, workerData } from 'node:worker_threads';
import { type Machine, programPath } from './machine.ts';

/** Parsed lines die young, so a small nursery costs no time and saves tens of megabytes. */
const NURSERY_MB = 4;

/** V8's flags while a thread reads, and their defaults. Under changed flags V8 refuses all cached code, so they are put back. */
const HEAP_FLAGS = [
  // The same nursery for the storing thread, whose limits can no longer be set.
  { reading: '--semi-space-growth-factor=1', usual: '--semi-space-growth-factor=2' },
  // Left to itself, each thread's heap grows to several times what it holds before it is collected.
  { reading: '--heap-growing-percent=40', usual: '--heap-growing-percent=0' },
  // Both cores may be busy, and a collection would wait for its helpers.
  { reading: '--no-parallel-scavenge', usual: '--parallel-scavenge' },
];

let readers = 0;

function countReaders(change: 1 | -1): void {
  readers += change;
  for (const { reading, usual } of HEAP_FLAGS) setFlagsFromString(readers > 0 ? reading : usual);
}

interface Briefing<Task> {
  task: Task;
  maxAhead: number;
  /** How many more messages may be sent. */
  credit: Int32Array;
}

/** The storing side. */
export class AheadThread<Task, Message> {
  readonly #worker: Worker;
  readonly #messages: AsyncIterator<Message[]>;
  readonly #credit = new Int32Array(new SharedArrayBuffer(4));

  /** The thread may send `maxAhead` messages before any is taken. */
  constructor(machine: Machine, program: string, task: Task, maxAhead: number) {
    this.#worker = new Worker(programPath(machine, program), {
      workerData: { task, maxAhead, credit: this.#credit.fill(maxAhead) } satisfies Briefing<Task>,
      resourceLimits: { maxYoungGenerationSizeMb: NURSERY_MB },
      execArgv: [],
    });
    countReaders(1);
    this.#messages = on(this.#worker, 'message', { close: ['exit'] });
  }

  async next(): Promise<Message> {
    const message = (await this.#messages.next()).value?.[0];
    if (!message) throw new Error('The reading thread ended early');
    Atomics.add(this.#credit, 0, 1);
    Atomics.notify(this.#credit, 0);
    return message;
  }

  async close(): Promise<void> {
    await this.#worker.terminate();
    countReaders(-1);
  }
}

/** The reading side. */
export function readingAhead<Task, Message>() {
  const { task, maxAhead, credit }: Briefing<Task> = workerData;
  return {
    task,
    /** Work that either thread can do falls to this one when it has time to spare. */
    hasTimeToSpare: () => Atomics.load(credit, 0) < 0.75 * maxAhead,
    send(message: Message): void {
      while (Atomics.load(credit, 0) === 0) Atomics.wait(credit, 0, 0);
      Atomics.sub(credit, 0, 1);
      parentPort?.postMessage(message);
    },
  };
}
