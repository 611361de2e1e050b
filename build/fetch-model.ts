// The copy of the model that tests, benchmarks and desktop packages use. Run as a program, this downloads it.
import { join } from 'node:path';
import { MODEL } from '../core/memory/model/files.ts';
import { installModel } from '../core/memory/model/install.ts';

/** A value for `MIO_MODEL_DIR`. */
export const MODEL_CACHE = join(import.meta.dirname, '../.cache/model');

export async function fetchModel(): Promise<string> {
  const folder = join(MODEL_CACHE, MODEL.name);
  await installModel(folder, { env: process.env });
  return folder;
}

if (import.meta.main) await fetchModel();
