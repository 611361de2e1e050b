import { type ChildProcess, spawn } from 'node:child_process';
import { type Machine, nodeModeEnv, programPath } from '../../base/system/machine.ts';
import { type Failure, MioError, toError } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';
import type { BackfillProgress } from '../../contract/observer.ts';
import type { PassOptions, PassResult } from './pass.ts';

/** Long enough to span an agent's pauses for thought. */
const IDLE_MS = 20_000;
/** A new process would read a running turn from its start, so a long one is given time for its slow commands. */
const LONG_TURN_IDLE_MS = 10 * 60_000;

type Request = Pick<PassOptions, 'hosts' | 'targets' | 'inBackground' | 'env' | 'rescan'>;
export type ReaderRequest = Request & { id: number };
export interface ReaderReply {
  id: number;
  progress?: BackfillProgress;
  result?: PassResult;
  error?: Failure;
  holdsLongTurn?: boolean;
}

interface Running {
  child: ChildProcess;
  gone: Promise<void>;
  listeners: Map<number, (reply: ReaderReply) => void>;
}

/** Starts the reading process when there is work, and lets it go when there has been none for a while. */
export class ReaderProcess {
  readonly #machine: Machine;
  #running: Running | undefined;
  #idle: NodeJS.Timeout | undefined;
  #lastId = 0;

  constructor(machine: Machine) {
    this.#machine = machine;
  }

  read(request: Request, onProgress?: (progress: BackfillProgress) => void): Promise<PassResult> {
    clearTimeout(this.#idle);
    this.#running ??= this.#start();
    const { child, listeners } = this.#running;
    const id = ++this.#lastId;
    return new Promise((resolve, reject) => {
      listeners.set(id, ({ progress, result, error, holdsLongTurn }) => {
        if (progress) return onProgress?.(progress);
        listeners.delete(id);
        if (listeners.size === 0 && this.#running?.child === child)
          this.#idle = setTimeout(() => this.stop(), holdsLongTurn ? LONG_TURN_IDLE_MS : IDLE_MS);
        if (result) resolve(result);
        else reject(error ? toError(error) : new MioError('internal', say('The reading process ended early.')));
      });
      // A failure to send shows as the process's end.
      child.send?.({ ...request, id }, () => {});
    });
  }

  /** Safe at any moment: turns and their cursor are stored in one transaction. */
  async stop(): Promise<void> {
    const running = this.#running;
    this.#running = undefined;
    clearTimeout(this.#idle);
    running?.child.kill();
    await running?.gone;
  }

  #start(): Running {
    const machine = this.#machine;
    const child = spawn(machine.executable, [programPath(machine, 'observer.worker')], {
      env: { ...machine.env, ...nodeModeEnv(machine), MIO_HOME: machine.mioHome },
      // With any inherited handle, Windows gives it a console window.
      stdio: ['ignore', 'ignore', machine.platform === 'win32' ? 'ignore' : 'inherit', 'ipc'],
      windowsHide: true,
    });
    const listeners: Running['listeners'] = new Map();
    child.on('message', (reply: ReaderReply) => listeners.get(reply.id)?.(reply));
    const gone = new Promise<void>((resolve) => {
      const end = () => {
        if (this.#running?.child === child) this.#running = undefined;
        for (const [id, listener] of listeners) listener({ id });
        resolve();
      };
      child.once('exit', end).on('error', end);
    });
    return { child, gone, listeners };
  }
}
