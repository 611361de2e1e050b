// Node's own compile cache holds only a file's top level, which leaves every function to be compiled at each start.
// This one is taken after a run, and so holds the functions too.
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { type Machine, programPath } from '../../base/system/machine.ts';

/** Enough for three installations that share one home. */
const MAX_FILES = 12;
/** A sidecar may be killed, so it cannot wait for its exit. */
const SAVE_AFTER_MS = 3000;

interface Cache {
  /** Those that the runs before have loaded, as build/late-imports.ts numbers them. */
  modules: number[];
  code: Buffer;
}

/** In a folder of its own, since old files are deleted from it. */
function cacheFolder({ env, mioHome }: Machine): string {
  return env.MIO_CACHE_DIR ? join(env.MIO_CACHE_DIR, 'mio-code') : join(mioHome, 'cache');
}

/** A file holds the list of modules on its first line, and then their code. */
function load(file: string): Cache | undefined {
  try {
    const bytes = readFileSync(file);
    const end = bytes.indexOf('\n');
    return { modules: JSON.parse(bytes.toString('latin1', 0, end)), code: bytes.subarray(end + 1) };
  } catch {
    return undefined;
  }
}

function save(file: string, { modules, code }: Cache): void {
  const folder = dirname(file);
  try {
    // Not recursive: a home that is not there yet, or was just removed, is left that way.
    if (!statSync(folder, { throwIfNoEntry: false })) mkdirSync(folder, { mode: 0o700 });
    const newestFirst = readdirSync(folder)
      .map((name) => ({ path: join(folder, name), time: statSync(join(folder, name)).mtimeMs }))
      .filter(({ path }) => path !== file)
      .sort((a, b) => b.time - a.time);
    for (const { path } of newestFirst.slice(MAX_FILES - 1)) rmSync(path, { recursive: true });
    // V8 trusts what it is given, so a crash must never leave half a file.
    writeFileSync(`${file}.${process.pid}`, Buffer.concat([Buffer.from(`${JSON.stringify(modules)}\n`), code]), {
      mode: 0o600,
      flush: true,
    });
    renameSync(`${file}.${process.pid}`, file);
  } catch {
    // Without a cache Mio only starts more slowly.
  }
}

/**
 * Runs a bundle that build/bundle.ts has wrapped in a function. Each `use` of it has a cache of its own, which grows
 * when a run loads a further module.
 */
export function runCached(machine: Machine, program: string, use: string): void {
  const path = programPath(machine, program);
  // npm gives every file the same modification time.
  const { size, ctimeMs } = statSync(path);
  const file = join(cacheFolder(machine), [use, size, ctimeMs, process.versions.v8].join('-'));
  const cache = load(file);
  const script = new Script(readFileSync(path, 'latin1'), { filename: path, cachedData: cache?.code });
  const known = (script.cachedDataRejected === false && cache?.modules) || [];
  const loadedModules: number[] = [];
  Object.assign(globalThis, { loadedModules });
  function saveIfGrown(): void {
    const modules = [...new Set([...known, ...loadedModules])];
    if (modules.length > known.length) save(file, { modules, code: script.createCachedData() });
  }
  process.once('exit', saveIfGrown);
  setTimeout(() => process.off('exit', saveIfGrown) && saveIfGrown(), SAVE_AFTER_MS).unref();
  // This file's `require` serves, since all the bundles lie in one folder.
  script.runInThisContext()({}, require, path, dirname(path));
}
