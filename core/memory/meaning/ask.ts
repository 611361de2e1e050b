// Getting the vector of a query or prompt. Whatever goes wrong, words still find. Hooks load this file.
import { setTimeout as sleep } from 'node:timers/promises';
import { connectToRuntime } from '../../base/socket/connection.ts';
import type { Mio } from '../../base/store/mio.ts';
import { chosenFolder, findModel } from '../model/files.ts';
import { ModelProcess } from '../model/model-process.ts';
import { centreOf, type Vector } from '../model/vector.ts';
import { hasVectors } from './vectors.ts';

const TEXT_LENGTH = 700;
const SEARCH_PATIENCE_MS = 10_000;

type Answer = number[] | null;

/** Undefined when no runtime is running. */
async function fromRuntime({ machine }: Mio, texts: string[], ifLoaded: boolean): Promise<Answer[] | undefined> {
  const connection = await connectToRuntime(machine);
  if (!connection) return undefined;
  const caller = { door: 'cli', cwd: null, env: { MIO_MODEL_DIR: chosenFolder(machine) } } as const;
  const calls = texts.map((text) => connection.call({ operation: 'model.embed', input: { text, ifLoaded }, caller }));
  const replies = await Promise.all(calls).finally(() => connection.close());
  return (replies as { vector: Answer }[]).map(({ vector }) => vector);
}

/** A search must not start a runtime that the user has stopped. */
async function fromOwnProcess({ machine }: Mio, texts: string[]): Promise<Answer[]> {
  const folder = findModel(machine);
  if (!folder) return [];
  const model = new ModelProcess(machine, folder);
  return Promise.all(texts.map((text) => model.ask({ type: 'embed', text }))).finally(() => model.stop());
}

async function within(mio: Mio, ms: number, ask: () => Promise<Answer[] | undefined>): Promise<Vector | undefined> {
  if (!hasVectors(mio.store)) return undefined;
  const answers = await Promise.race([ask().catch(() => null), sleep(ms, null, { ref: false })]);
  return centreOf(answers?.filter((answer) => answer !== null) ?? []);
}

/** What the wordings of a query mean together. A search waits for the model to load. */
export function queryVector(mio: Mio, wordings: string[]): Promise<Vector | undefined> {
  const texts = wordings.map((wording) => wording.slice(0, TEXT_LENGTH));
  return within(
    mio,
    SEARCH_PATIENCE_MS,
    async () => (await fromRuntime(mio, texts, false)) ?? fromOwnProcess(mio, texts),
  );
}

/** For a hook, which does not. */
export function promptVector(mio: Mio, prompt: string, patienceMs: number): Promise<Vector | undefined> {
  return within(mio, patienceMs, () => fromRuntime(mio, [prompt.slice(0, TEXT_LENGTH)], true));
}
