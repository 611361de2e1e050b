// Which model Mio uses, and where its files are. Hooks load this file.
import { createHash } from 'node:crypto';
import { closeSync, existsSync, openSync, readSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expandTilde, type Machine } from '../../base/system/machine.ts';

export interface ModelFile {
  name: string;
  /** Within the model's repository. */
  path: string;
  bytes: number;
  sha256: string;
}

const WEIGHTS: ModelFile = {
  name: 'model_quantized.onnx',
  path: 'onnx/model_quantized.onnx',
  bytes: 22_972_370,
  sha256: 'afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1',
};

const TOKENIZER: ModelFile = {
  name: 'tokenizer.json',
  path: 'tokenizer.json',
  bytes: 711_661,
  sha256: 'da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0',
};

/** Under the Apache 2.0 licence. docs/benchmarks.md has what it was compared with. */
export const MODEL = {
  name: 'all-MiniLM-L6-v2',
  repository: 'Xenova/all-MiniLM-L6-v2',
  revision: '751bff37182d3f1213fa05d7196b954e230abad9',
  dimensions: 384,
  maxTokens: 256,
  weights: WEIGHTS,
  tokenizer: TOKENIZER,
  files: [WEIGHTS, TOKENIZER],
  bytes: WEIGHTS.bytes + TOKENIZER.bytes,
};

/** Where a desktop package has its own copy. */
export const bundledFolder = ({ programs }: Machine) => join(programs, '..', 'model', MODEL.name);

/** What `MIO_MODEL_DIR` names, as a full path. */
export function chosenFolder({ env, home }: Pick<Machine, 'env' | 'home'>, cwd = ''): string | undefined {
  return env.MIO_MODEL_DIR ? resolve(cwd, expandTilde(env.MIO_MODEL_DIR, home)) : undefined;
}

export function installFolder(machine: Machine): string {
  return join(chosenFolder(machine) ?? join(machine.mioHome, 'model'), MODEL.name);
}

const hasSize = (folder: string, { name, bytes }: ModelFile) =>
  existsSync(join(folder, name)) && statSync(join(folder, name)).size === bytes;

/** The folder that seems to hold the model. Its contents are checked when it is loaded. */
export function findModel(machine: Machine): string | undefined {
  const folders = [installFolder(machine), bundledFolder(machine)];
  return folders.find((folder) => MODEL.files.every((file) => hasSize(folder, file)));
}

/** Whether `path` holds this file. Read in parts, since the whole would add its size to the process's memory. */
export function isIntact(path: string, { bytes, sha256 }: ModelFile): boolean {
  if (statSync(path, { throwIfNoEntry: false })?.size !== bytes) return false;
  const hash = createHash('sha256');
  const part = Buffer.alloc(1 << 18);
  const file = openSync(path, 'r');
  try {
    for (let size = readSync(file, part); size > 0; size = readSync(file, part)) hash.update(part.subarray(0, size));
  } finally {
    closeSync(file);
  }
  return hash.digest('hex') === sha256;
}

export function flawedFiles(folder: string): ModelFile[] {
  return MODEL.files.filter((file) => !isIntact(join(folder, file.name), file));
}

/** Whether this copy of Mio has ONNX Runtime for this system. The bundled library looks for it here. */
export function hasEngine({ programs, platform }: Machine): boolean {
  return existsSync(join(programs, '..', 'onnx', `${platform}-${process.arch}`));
}
