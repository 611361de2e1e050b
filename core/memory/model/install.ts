import { createWriteStream, existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Progress } from '../../base/operations/handlers.ts';
import { renameDurably } from '../../base/system/durable.ts';
import type { Env } from '../../base/system/machine.ts';
import { MioError, reasonOf } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';
import { flawedFiles, isIntact, MODEL, type ModelFile } from './files.ts';

interface Source {
  /** A folder to copy from, in place of the hub. */
  from?: string | undefined;
  env?: Env;
  signal?: AbortSignal;
  progress?(progress: Progress): void;
}

const PARTIAL_CONTENT = 206;

const unfinished = (folder: string, { name }: ModelFile) => join(folder, `${name}.part`);

const sizeOf = (path: string) => statSync(path, { throwIfNoEntry: false })?.size;

function addressOf({ path }: ModelFile, env: Env = {}): string {
  const hub = (env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
  return `${hub}/${MODEL.repository}/resolve/${MODEL.revision}/${path}`;
}

/** Goes on where an earlier download stopped. */
async function download(file: ModelFile, to: string, { env, signal }: Source, onBytes: (bytes: number) => void) {
  const present = sizeOf(to) ?? 0;
  const headers: Record<string, string> = present > 0 && present < file.bytes ? { range: `bytes=${present}-` } : {};
  const response = await fetch(addressOf(file, env), { headers, signal: signal ?? null });
  if (!response.ok || !response.body)
    throw new MioError('io', say('the server answered {status}', { status: response.status }));
  const resumes = response.status === PARTIAL_CONTENT;
  let bytes = resumes ? present : 0;
  async function* counted(chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
    for await (const chunk of chunks) {
      bytes += chunk.length;
      if (bytes > file.bytes) throw new MioError('io', say('the file is larger than the model'));
      onBytes(bytes);
      yield chunk;
    }
  }
  await pipeline(counted(response.body), createWriteStream(to, { flags: resumes ? 'a' : 'w' }));
}

async function fetchFile(file: ModelFile, to: string, source: Source, bytesBefore: number): Promise<void> {
  const address = addressOf(file, source.env);
  const report = (bytes: number) =>
    source.progress?.({ message: 'Downloading the model', done: bytesBefore + bytes, total: MODEL.bytes });
  try {
    await download(file, to, source, report);
  } catch (error) {
    source.signal?.throwIfAborted();
    const reason = reasonOf(error instanceof Error ? (error.cause ?? error) : error);
    throw new MioError(
      'io',
      say(
        'Could not download {address}: {reason}. Try again, name a mirror in HF_ENDPOINT, or use "mio model install --from FOLDER".',
        { address, reason },
      ),
    );
  }
  if (isIntact(to, file)) return;
  rmSync(to, { force: true });
  throw new MioError(
    'io',
    say("What came from {address} does not have the model's hash, and was thrown away.", { address }),
  );
}

/** `from` may be another copy of Mio's model folder, or a clone of the model's repository. */
function copyFile(file: ModelFile, from: string, to: string): void {
  const places = [join(from, file.name), join(from, MODEL.name, file.name), join(from, file.path)];
  const path = places.find((place) => existsSync(place));
  if (!path)
    throw new MioError(
      'not_found',
      say('There is no {name} in {from}. It comes from {address}.', {
        name: file.name,
        from,
        address: addressOf(file),
      }),
    );
  if (!isIntact(path, file))
    throw new MioError(
      'invalid_input',
      say('{path} does not have the hash of {address}.', { path, address: addressOf(file) }),
    );
  writeFileSync(to, readFileSync(path));
}

/** Brings whatever `folder` lacks of the model. A file gets its name only once its hash is right. */
export async function installModel(folder: string, source: Source = {}): Promise<void> {
  const wanted = flawedFiles(folder);
  let done = wanted.reduce((rest, { bytes }) => rest - bytes, MODEL.bytes);
  for (const file of wanted) {
    mkdirSync(folder, { recursive: true });
    const part = unfinished(folder, file);
    if (source.from) copyFile(file, source.from, part);
    else await fetchFile(file, part, source, done);
    renameDurably(part, join(folder, file.name));
    done += file.bytes;
  }
}

export function downloadedBytes(folder: string): number {
  const bytesOf = (file: ModelFile) => sizeOf(unfinished(folder, file)) ?? sizeOf(join(folder, file.name)) ?? 0;
  return MODEL.files.reduce((all, file) => all + bytesOf(file), 0);
}

/** Only the model's own files, since the folder may be the user's. */
export function removeModel(folder: string): void {
  for (const file of MODEL.files) {
    for (const path of [join(folder, file.name), unfinished(folder, file)]) rmSync(path, { force: true });
  }
}
