// esbuild plugins that spare a bundle what it will not use. docs/benchmarks.md has what each saves.
import { readFileSync } from 'node:fs';
import type { Plugin } from 'esbuild';

/** Of the MCP SDK, leaves out the schemas that a server never uses, and the validator for forms, which Mio has none of. */
export const usedMcpOnly: Plugin = {
  name: 'used-mcp-only',
  setup(build) {
    // The SDK's spelling of the same module. esbuild would keep all of it, and lose its initialisation.
    build.onResolve({ filter: /^zod\/v4$/ }, ({ kind, resolveDir }) => build.resolve('zod', { kind, resolveDir }));
    const schema = /^((?:export )?const \w+Schema = )([\s\S]*?);$(?=\n[\w/])/gm;
    build.onLoad({ filter: /@modelcontextprotocol.*esm[\\/]types\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace(schema, '$1/* @__PURE__ */ (() => $2)();'),
    }));
    build.onLoad({ filter: /@modelcontextprotocol.*ajv-provider\.js$/ }, () => ({
      contents: 'export class AjvJsonSchemaValidator {}',
    }));
  },
};

/** better-sqlite3 compiles a function to make each statement's rows, though most statements give only a few. */
export const plainFirstRows: Plugin = {
  name: 'plain-first-rows',
  setup(build) {
    const factory = `(...keys) => {
      let compiled, rows = 0;
      return (...values) => ++rows > 50
        ? (compiled ??= rowFactory(...keys))(...values)
        : Object.fromEntries(keys.map((key, index) => [key, values[index]]));
    }`;
    build.onLoad({ filter: /better-sqlite3[\\/]lib[\\/]database\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace(', rowFactory, ', `, ${factory}, `),
    }));
  },
};

/** Leaves out the config editors and readers that each host's `host.ts` loads on demand. */
export const withoutHostParts: Plugin = {
  name: 'without-host-parts',
  setup(build) {
    build.onResolve({ filter: /^\.\/(setup|transcripts|memories|bare-run)\.ts$/ }, ({ kind, importer }) =>
      kind === 'dynamic-import' && /[\\/]host\.ts$/.test(importer) ? { external: true } : undefined,
    );
  },
};
