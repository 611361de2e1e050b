// esbuild plugins that keep a bundle from loading what it will not use. Hooks, searches and sidecars pay for each start.
// docs/benchmarks.md has what each saves. One that saves under 5 ms is not worth keeping.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Plugin } from 'esbuild';
import { LANGUAGE_CODES } from '../core/memory/terms/language-codes.ts';

/** Unlike `fs` and `path`, these are not in Node's start-up snapshot, and take milliseconds each. */
const SLOW_BUILT_INS =
  /^(node:)?(child_process|crypto|https?|net|readline|(fs|readline)\/promises|stream\/consumers|v8|worker_threads|zlib)$/;

/** Loads a slow built-in module when one of its exports is first used. */
const lateBuiltIns: Plugin = {
  name: 'late-built-ins',
  setup(build) {
    build.onResolve({ filter: SLOW_BUILT_INS }, ({ path, namespace }) =>
      namespace === 'late' ? { path, external: true } : { path: path.replace('node:', ''), namespace: 'late' },
    );
    build.onLoad({ filter: /./, namespace: 'late' }, ({ path }) => {
      const names = Object.keys(createRequire(import.meta.url)(`node:${path}`));
      return {
        contents: `for (const name of ${JSON.stringify(names)})
          Object.defineProperty(exports, name, { enumerable: true, get: () => require('node:${path}')[name] });`,
      };
    });
  },
};

/** Libraries that do milliseconds of work on loading, and that most commands never call. All export only functions. */
const SLOW_LIBRARIES: Record<string, string[]> = {
  './secretlint.ts': ['findProvidersKeys'],
  atomically: ['writeFile', 'writeFileSync'],
  'semver/functions/compare.js': ['default'],
  'string-width': ['default'],
  'tree-kill': ['default'],
};

/** Loads a slow library when one of its functions is first called. */
const lateLibraries: Plugin = {
  name: 'late-libraries',
  setup(build) {
    const filter = new RegExp(`^(${Object.keys(SLOW_LIBRARIES).join('|')})$`);
    build.onResolve({ filter, namespace: 'file' }, ({ path, resolveDir }) => ({
      path,
      namespace: 'late-library',
      pluginData: resolveDir,
    }));
    build.onLoad({ filter, namespace: 'late-library' }, ({ path, pluginData }) => {
      // A CommonJS library is its own default export.
      const late = (
        name: string,
      ) => `const ${name}_ = (...given) => (require('${path}').${name} ?? require('${path}'))(...given);
        export { ${name}_ as ${name} };`;
      return { contents: SLOW_LIBRARIES[path]?.map(late).join('\n'), resolveDir: pluginData };
    });
  },
};

/** esbuild drops the unused parts of zod, its sixty locales among them, only from a namespace import. */
const usedZodOnly: Plugin = {
  name: 'used-zod-only',
  setup(build) {
    build.onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace("import { z } from 'zod'", "import * as z from 'zod'"),
      loader: 'ts',
    }));
    // The MCP SDK's spelling of the same module. esbuild loses its initialisation once zod is also imported lazily.
    build.onResolve({ filter: /^zod\/v4$/ }, ({ kind, resolveDir }) => build.resolve('zod', { kind, resolveDir }));
  },
};

/** Of 58 lists of function words, keeps those in use, each as one string until it is read. */
const usedStopWordsOnly: Plugin = {
  name: 'used-stop-words-only',
  setup(build) {
    build.onLoad({ filter: /stopwords-iso\.json$/ }, ({ path }) => {
      const lists = JSON.parse(readFileSync(path, 'utf8'));
      const getter = (code: string) => `get ${code}() { return ${JSON.stringify(lists[code].join())}.split(','); }`;
      return { contents: `export default { ${LANGUAGE_CODES.map(getter).join()} };` };
    });
  },
};

export const LEAN_IMPORTS = [lateBuiltIns, lateLibraries, usedZodOnly, usedStopWordsOnly];

/** Leaves out the config editors and transcript readers that each host's `host.ts` loads on demand. */
export const withoutHostParts: Plugin = {
  name: 'without-host-parts',
  setup(build) {
    build.onResolve({ filter: /^\.\/(setup|transcripts)\.ts$/ }, ({ kind, importer }) =>
      kind === 'dynamic-import' && /[\\/]host\.ts$/.test(importer) ? { external: true } : undefined,
    );
  },
};
