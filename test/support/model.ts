import { join } from 'node:path';
import { MODEL_CACHE } from '../../build/fetch-model.ts';
import { loadEmbedder } from '../../core/memory/model/embedder.ts';
import { flawedFiles, MODEL } from '../../core/memory/model/files.ts';
import { requires } from './requires.ts';

export { MODEL_CACHE };
export const MODEL_FOLDER = join(MODEL_CACHE, MODEL.name);

/** For `describe.runIf`. */
export const hasModel = (suite) =>
  requires(suite, { 'the model (node build/fetch-model.ts)': flawedFiles(MODEL_FOLDER).length === 0 });

let loading = null;

/** The real model, in this process. */
export async function embed(texts) {
  loading ??= loadEmbedder(MODEL_FOLDER);
  return (await loading)(texts);
}
