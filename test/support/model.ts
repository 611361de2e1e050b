import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, join } from 'node:path';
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

/** A stand-in for the hub. `send` gets the bytes that were asked for. */
export async function mirror(box, send = (response, bytes) => response.end(bytes)) {
  const starts = [];
  const server = createServer((request, response) => {
    const start = Number(/\d+/.exec(request.headers.range ?? '0')[0]);
    starts.push(start);
    response.statusCode = start > 0 ? 206 : 200;
    send(response, readFileSync(join(MODEL_FOLDER, basename(request.url))).subarray(start), starts.length);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  box.onDispose(() => server.close().closeAllConnections());
  return { starts, caller: { env: { HF_ENDPOINT: `http://127.0.0.1:${server.address().port}/` } } };
}
