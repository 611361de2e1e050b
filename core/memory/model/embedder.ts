// Runs the model. It takes over 100 MB that never go back, so only model.worker.ts loads this file.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Tokenizer } from '@huggingface/tokenizers';
// Later releases than 1.23 carry a client that reports usage to Microsoft, and have no build for Intel Macs.
import { InferenceSession, Tensor } from 'onnxruntime-node';
import { MioError } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';
import { isIntact, MODEL, type ModelFile } from './files.ts';
import { isReadable, wordsOnly } from './readable.ts';
import { type Embed, normalized, type Vector } from './vector.ts';

/** A running turn is stored again and again, with most of its text as it was. */
const REMEMBERED_TEXTS = 1000;

function checkedPath(folder: string, file: ModelFile): string {
  const path = join(folder, file.name);
  if (!isIntact(path, file))
    throw new MioError('io', say('{path} is damaged. "mio model install" replaces it.', { path }));
  return path;
}

function meanOf(tokenVectors: Float32Array): Vector {
  const sum = new Float32Array(MODEL.dimensions);
  for (let start = 0; start < tokenVectors.length; start += sum.length) {
    for (let at = 0; at < sum.length; at++) sum[at] = (sum[at] ?? 0) + (tokenVectors[start + at] ?? 0);
  }
  return normalized(sum);
}

export async function loadEmbedder(folder: string): Promise<Embed> {
  const tokenizer = new Tokenizer(JSON.parse(readFileSync(checkedPath(folder, MODEL.tokenizer), 'utf8')), {});
  const session = await InferenceSession.create(checkedPath(folder, MODEL.weights), {
    intraOpNumThreads: 1,
    enableCpuMemArena: false,
    enableMemPattern: false,
  });
  const remembered = new Map<string, Vector>();

  /** One text at a time: the model rounds by the range of all that it is given, so a batch would change each vector. */
  async function run(text: string): Promise<Vector> {
    const { ids } = tokenizer.encode(text);
    // The last token marks the end.
    ids.splice(MODEL.maxTokens - 1, ids.length - MODEL.maxTokens);
    const tensor = (values: number[]) => new Tensor('int64', BigInt64Array.from(values, BigInt), [1, ids.length]);
    const output = await session.run({
      input_ids: tensor(ids),
      attention_mask: tensor(ids.map(() => 1)),
      token_type_ids: tensor(ids.map(() => 0)),
    });
    return meanOf(output.last_hidden_state?.data as Float32Array);
  }

  async function embedOne(text: string): Promise<Vector | undefined> {
    if (!isReadable(text)) return undefined;
    const words = wordsOnly(text);
    const vector = remembered.get(words) ?? (await run(words));
    if (remembered.size >= REMEMBERED_TEXTS) remembered.clear();
    remembered.set(words, vector);
    return vector;
  }

  return async (texts) => {
    const vectors: (Vector | undefined)[] = [];
    for (const text of texts) vectors.push(await embedOne(text));
    return vectors;
  };
}
