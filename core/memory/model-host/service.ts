import type { Call } from '../../base/operations/handlers.ts';
import type { RuntimeContext, StartService } from '../../base/operations/service.ts';
import { codeOf } from '../../contract/errors.ts';
import type { Topic } from '../../contract/topics.ts';
import { countEmbedded } from '../meaning/vectors.ts';
import { chosenFolder, findModel, hasEngine } from '../model/files.ts';
import { WarmModel } from './warm-model.ts';

/** Changes come in runs. */
const SETTLE_MS = 1000;
/** After a failure, such as a damaged model, only a new install or a request tries again sooner. */
const RETRY_MS = 10 * 60_000;
/** More waiting records than this are a history, which is read at low priority. */
const FEW_RECORDS = 50;

class ModelHost {
  readonly #context: RuntimeContext;
  readonly #warm: WarmModel;
  /** The runtime may have been started by a program that lacks the user's `MIO_MODEL_DIR`. */
  #chosen: string | undefined;
  #lastRun: Promise<unknown> = Promise.resolve();
  #timer: NodeJS.Timeout | undefined;
  #failedAt = Number.NEGATIVE_INFINITY;
  #isClosed = false;

  constructor(context: RuntimeContext) {
    this.#context = context;
    this.#warm = new WarmModel(context.mio.machine);
    this.#chosen = chosenFolder(context.mio.machine);
    if (this.#waiting() > 0) this.#catchUpSoon();
  }

  choose(folder: string | undefined): void {
    if (!folder || folder === this.#chosen) return;
    this.#chosen = folder;
    this.hear(['model']);
  }

  hear(topics: Topic[]): void {
    if (topics.includes('model')) {
      this.#failedAt = Number.NEGATIVE_INFINITY;
      if (!this.#folder()) void this.#warm.stop();
    }
    if (topics.some((topic) => ['model', 'turns', 'memory'].includes(topic))) this.#catchUpSoon();
    // A session that starts or works is about to get a prompt.
    if (topics.includes('sessions')) this.#loadSoon();
  }

  async embed(text: string, ifLoaded = false): Promise<number[] | null> {
    const folder = this.#folder();
    if (!folder) return null;
    if (!ifLoaded || this.#warm.isLoaded) return this.#warm.ask(folder, { type: 'embed', text });
    this.#loadSoon();
    return null;
  }

  /** Ends with the model loaded, so that the next prompt is understood too. */
  async catchUpFor({ mio, progress }: Call): Promise<void> {
    const stopReporting = this.#context.changes.subscribe((topics) => {
      if (!topics.includes('model')) return;
      const { embedded, records } = countEmbedded(mio.store);
      progress({ message: 'Reading for meaning', done: embedded, total: records });
    });
    await this.#catchUp().finally(stopReporting);
    const folder = this.#folder();
    if (folder) await this.#warm.ask(folder, { type: 'load' });
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    await this.#warm.stop();
  }

  #folder(): string | undefined {
    const { machine } = this.#context.mio;
    if (this.#isClosed || !hasEngine(machine)) return undefined;
    return findModel({ ...machine, env: { MIO_MODEL_DIR: this.#chosen } });
  }

  #waiting(): number {
    const { records, embedded } = countEmbedded(this.#context.mio.store);
    return records - embedded;
  }

  /** For work that nobody waits for. */
  #attempt(work: (folder: string) => Promise<unknown>): void {
    const folder = this.#folder();
    if (!folder || performance.now() < this.#failedAt + RETRY_MS) return;
    work(folder).catch((error) => {
      if (!this.#folder() || codeOf(error) === 'store_busy') return;
      this.#failedAt = performance.now();
      this.#context.mio.log.error('The model failed', error);
    });
  }

  #loadSoon(): void {
    this.#attempt((folder) => this.#warm.ask(folder, { type: 'load' }));
  }

  #catchUpSoon(): void {
    this.#timer ??= setTimeout(async () => {
      await this.#lastRun;
      this.#timer = undefined;
      this.#attempt(async () => this.#waiting() > 0 && this.#catchUp());
    }, SETTLE_MS);
  }

  /** One run at a time. */
  #catchUp(): Promise<void> {
    const run = this.#lastRun.then(() => this.#run());
    this.#lastRun = run.catch(() => {});
    return run;
  }

  async #run(): Promise<void> {
    const folder = this.#folder();
    if (!folder) return;
    if (this.#waiting() <= FEW_RECORDS) return void (await this.#warm.ask(folder, { type: 'catch-up' }));
    await this.#warm.askAtLowPriority(folder, { type: 'catch-up' });
    // That process has ended, and agents may be at work.
    this.#loadSoon();
  }
}

export const startModelHost = ((context) => {
  const host = new ModelHost(context);
  const unsubscribe = context.changes.subscribe((topics) => host.hear(topics));
  return {
    handlers: {
      'model.embed': async ({ text, ifLoaded }) => ({ vector: await host.embed(text, ifLoaded) }),
      'model.catchUp': (_, call) => host.catchUpFor(call).then(() => ({})),
    },
    meet: ({ env, cwd }) => host.choose(chosenFolder({ ...context.mio.machine, env }, cwd ?? '')),
    dispose() {
      unsubscribe();
      return host.close();
    },
  };
}) satisfies StartService;
