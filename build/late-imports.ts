// Hooks, commands and sidecars each use a small part of Mio, and pay at every start for what they load. So in a bundle
// a module is loaded when one of its exports is first used, not when it is imported. An import therefore must not be
// there for a side effect, and an exported variable must not change. The build refuses both.
import { globSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join } from 'node:path';
import { type Plugin, transform } from 'esbuild';

// As esbuild writes a module in CommonJS.
const IMPORT = /^var (import_\w+) = (?:__toESM\()?require\("([^"]+)"\).*;$/gm;
const NAMESPACE_IMPORT = /__toESM\((require\("[^"]+"\))\)/g;
const USE = /(?<![\w$])(import_\w+)\.(?:z\.)?([\w$]+)/g;
const EXPORTS = /^var \w+_exports = \{\};\n(?:__export\(\w+, (\{[^}]*\})\);\n)?module\.exports = __toCommonJS.*$/m;

const isLibrary = (specifier: string) =>
  !specifier.startsWith('.') && !isBuiltin(specifier) && specifier !== 'electron';

/** `code` is the module in CommonJS, and `exported` its exports as `{ name: variable }`. */
function refuseWhatCannotWait(path: string, code: string, exported = ''): void {
  const used = new Set([...code.matchAll(USE)].map(([, variable]) => variable));
  for (const [, variable, specifier] of code.matchAll(IMPORT)) {
    if (used.has(variable)) continue;
    throw new Error(`${path} would never load ${specifier}. Import from it by name, and use what is imported.`);
  }
  const changing = new Set([...code.matchAll(/^(?:let|var) ([\w$]+)/gm)].map(([, variable]) => variable));
  for (const [, variable] of exported.matchAll(/: ([\w$]+),?$/gm)) {
    if (changing.has(variable))
      throw new Error(`${path} exports ${variable}, whose changes no importer would see. Export a function instead.`);
  }
}

/** `noteUse` hears of each export that is taken from a library. */
async function withLateImports(
  path: string,
  id: number,
  noteUse: (library: string, name: string) => void,
): Promise<string> {
  const source = readFileSync(path, 'utf8');
  const { code } = await transform(source, { loader: 'ts', format: 'cjs', sourcefile: path });
  const specifiers = new Map([...code.matchAll(IMPORT)].map(([, variable, specifier]) => [variable, specifier]));
  function lateUse(use: string, variable: string, name: string): string {
    const specifier = specifiers.get(variable);
    if (!specifier) return use;
    if (isLibrary(specifier)) noteUse(specifier, name);
    const loaded = `(${variable} ??= require("${isLibrary(specifier) ? 'used:' : ''}${specifier}"))`;
    return name === 'default' && !isLibrary(specifier) ? loaded : `${loaded}.${name}`;
  }
  const exported = EXPORTS.exec(code)?.[1]?.replaceAll('() => ', '');
  refuseWhatCannotWait(path, code, exported);
  // core/doors/entry/run-cached.ts learns from the list whether its cache is complete.
  return [
    code.replace(EXPORTS, ''),
    `globalThis.loadedModules?.push(${id});`,
    exported && `module.exports = ${exported};`,
  ]
    .join('\n')
    .replace(IMPORT, 'var $1;')
    .replace(NAMESPACE_IMPORT, '$1')
    .replace(USE, lateUse);
}

export async function lateImports(root: string): Promise<Plugin> {
  const used = new Map<string, Set<string>>();
  const noteUse = (library: string, name: string) => used.set(library, (used.get(library) ?? new Set()).add(name));
  const paths = globSync('{core,electron}/**/*.ts', { cwd: root })
    .sort()
    .map((file) => join(root, file));
  const modules = new Map(
    await Promise.all(paths.map(async (path, id) => [path, await withLateImports(path, id, noteUse)] as const)),
  );
  return {
    name: 'late-imports',
    setup(build) {
      // esbuild's own search would find package.json, and take the file for an ES module.
      build.onResolve({ filter: /\.ts$/ }, ({ path, resolveDir }) => ({ path: join(resolveDir, path) }));
      build.onLoad({ filter: /\.ts$/ }, ({ path }) => ({ contents: modules.get(path), loader: 'js' }));
      // A library that is required whole would keep its unused parts, such as zod's sixty locales.
      build.onResolve({ filter: /^used:/ }, ({ path }) => ({ path: path.slice('used:'.length), namespace: 'used' }));
      build.onLoad({ filter: /./, namespace: 'used' }, ({ path }) => ({
        contents: `export { ${[...(used.get(path) ?? [])].sort().join()} } from '${path}';`,
        resolveDir: root,
      }));
    },
  };
}
