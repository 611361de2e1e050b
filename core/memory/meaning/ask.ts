// Getting the vector of a query or prompt. Whatever goes wrong, words still find. Hooks load this file.
import { setTimeout as sleep } from 'node:timers/promises';
import { connectToRuntime } from '../../base/socket/connection.ts';
import type { Mio } from '../../base/store/mio.ts';
import { chosenFolder, findModel } from '../model/files.ts';
import { ModelProcess } from '../model/model-process.ts';
import type { Vector } from '../model/vector.ts';
import { hasVectors } from './vectors.ts';

const TEXT_LENGTH = 700;
const SEARCH_PATIENCE_MS = 10_000;

type Answer = number[] | null;

/** Undefined when no runtime is running. */
async function fromRuntime({ machine }: Mio, text: string, ifLoaded: boolean): Promise<Answer | undefined> {
  const connection = await connectToRuntime(machine);
  if (!connection) return undefined;
  const caller = { door: 'cli', cwd: null, env: { MIO_MODEL_DIR: chosenFolder(machine) } } as const;
  const call = connection.call({ operation: 'model.embed', input: { text, ifLoaded }, caller });
  return ((await call.finally(() => connection.close())) as { vector: Answer }).vector;
}

/** A search must not start a runtime that the user has stopped. */
async function fromOwnProcess({ machine }: Mio, text: string): Promise<Answer> {
  const folder = findModel(machine);
  if (!folder) return null;
  const model = new ModelProcess(machine, folder);
  return model.ask({ type: 'embed', text }).finally(() => model.stop());
}

async function within(mio: Mio, ms: number, ask: () => Promise<Answer | undefined>): Promise<Vector | undefined> {
  if (!hasVectors(mio.store)) return undefined;
  const answer = await Promise.race([ask().catch(() => null), sleep(ms, null, { ref: false })]);
  return answer ? Float32Array.from(answer) : undefined;
}

/** For a search, which waits for the model to load. */
export function queryVector(mio: Mio, query: string): Promise<Vector | undefined> {
  const text = query.slice(0, TEXT_LENGTH);
  return within(mio, SEARCH_PATIENCE_MS, async () => {
    const answer = await fromRuntime(mio, text, false);
    return answer === undefined ? fromOwnProcess(mio, text) : answer;
  });
}

/** For a hook, which does not. */
export function promptVector(mio: Mio, prompt: string, patienceMs: number): Promise<Vector | undefined> {
  return within(mio, patienceMs, () => fromRuntime(mio, prompt.slice(0, TEXT_LENGTH), true));
}
