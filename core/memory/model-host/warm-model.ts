import type { Machine } from '../../base/system/machine.ts';
import { ModelProcess, type ModelRequest } from '../model/model-process.ts';

/** Long enough to span a person's reading of an answer. */
const IDLE_MS = 10 * 60_000;

/** Keeps the model loaded while it is in use, in one process at most. */
export class WarmModel {
  readonly #machine: Machine;
  #process: ModelProcess | undefined;
  #loaded: ModelProcess | undefined;
  #lowered: ModelProcess | undefined;
  #unanswered = 0;
  #idle: NodeJS.Timeout | undefined;

  constructor(machine: Machine) {
    this.#machine = machine;
  }

  get isLoaded(): boolean {
    return this.#process !== undefined && this.#process === this.#loaded;
  }

  async ask(folder: string, request: ModelRequest): Promise<number[] | null> {
    clearTimeout(this.#idle);
    this.#process ??= this.#start(folder);
    const running = this.#process;
    this.#unanswered++;
    try {
      const answer = await running.ask(request);
      this.#loaded = running;
      return answer;
    } catch (error) {
      if (running === this.#process && !this.isLoaded) await this.stop();
      throw error;
    } finally {
      if (--this.#unanswered === 0) await this.#rest();
    }
  }

  /** For long work, between whose steps the process still answers. It ends afterwards, since its priority stays low. */
  async askAtLowPriority(folder: string, request: ModelRequest): Promise<void> {
    this.#process ??= this.#start(folder);
    this.#lowered = this.#process;
    this.#lowered.lowerPriority();
    await Promise.all([this.ask(folder, { type: 'load' }), this.ask(folder, request)]);
  }

  async stop(): Promise<void> {
    const running = this.#process;
    this.#process = undefined;
    clearTimeout(this.#idle);
    await running?.stop();
  }

  async #rest(): Promise<void> {
    if (!this.#process || this.#process === this.#lowered) return this.stop();
    this.#idle = setTimeout(() => this.stop(), IDLE_MS);
  }

  #start(folder: string): ModelProcess {
    const started = new ModelProcess(this.#machine, folder);
    void started.ended.then(() => {
      if (this.#process === started) this.#process = undefined;
    });
    return started;
  }
}
