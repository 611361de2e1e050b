import { type ChildProcess, spawn } from 'node:child_process';
import { constants, setPriority } from 'node:os';
import { type Machine, nodeModeEnv, programPath } from '../../base/system/machine.ts';
import { type Reply, unwrap } from '../../contract/errors.ts';

export type ModelRequest = { type: 'load' } | { type: 'catch-up' } | { type: 'embed'; text: string };

export interface ModelReply {
  id: number;
  reply: Reply<number[] | null>;
}

const ENDED: Reply<null> = { ok: false, error: { code: 'cancelled', message: "The model's process ended early." } };

/** One run of model.worker.ts. */
export class ModelProcess {
  readonly ended: Promise<void>;
  readonly #child: ChildProcess;
  readonly #waiting = new Map<number, (reply: ModelReply['reply']) => void>();
  #lastId = 0;

  constructor(machine: Machine, folder: string) {
    // A small young generation saves 30 MB, and costs nothing beside the model's own work.
    const words = ['--max-semi-space-size=1', programPath(machine, 'model.worker'), folder];
    this.#child = spawn(machine.executable, words, {
      env: { ...machine.env, ...nodeModeEnv(machine), MIO_HOME: machine.mioHome },
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      windowsHide: true,
    });
    this.#child.on('message', ({ id, reply }: ModelReply) => this.#waiting.get(id)?.(reply));
    this.ended = new Promise((resolve) => this.#child.once('exit', () => resolve()).on('error', () => resolve()));
    void this.ended.then(() => {
      for (const settle of this.#waiting.values()) settle(ENDED);
    });
  }

  /** For good: only an administrator can raise a priority again. */
  lowerPriority(): void {
    try {
      if (this.#child.pid) setPriority(this.#child.pid, constants.priority.PRIORITY_BELOW_NORMAL);
    } catch {
      // It has ended, or runs at a lower one already.
    }
  }

  async ask(request: ModelRequest): Promise<number[] | null> {
    const id = ++this.#lastId;
    const reply = await new Promise<ModelReply['reply']>((settle) => {
      this.#waiting.set(id, settle);
      this.#child.send({ ...request, id }, (error) => error && settle(ENDED));
    });
    this.#waiting.delete(id);
    return unwrap(reply);
  }

  stop(): Promise<void> {
    this.#child.kill();
    return this.ended;
  }
}
