import { existsSync, globSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { type BuildOptions, build } from 'esbuild';
import { writeIcons } from './icons.ts';
import { copyOwnKoffiBinding } from './koffi-bindings.ts';
import { lateImports } from './late-imports.ts';
import { plainFirstRows, usedMcpOnly, withoutHostParts } from './lean-imports.ts';
import { copyEngine, engineBinding } from './model-engine.ts';
import { licenceNotices } from './notices.ts';
import { copyOwnPtyBinding } from './pty-bindings.ts';

const root = join(import.meta.dirname, '..');
const dist = join(root, 'dist');

/**
 * Hosts may start Mio during a rebuild, and must never read half a file. An unchanged file keeps its time, by which
 * a running runtime would otherwise be taken for an older build.
 */
function replaceFile(path: string, contents: Uint8Array): void {
  if (existsSync(path) && readFileSync(path).equals(contents)) return;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.new`, contents, { mode: basename(path) === 'mio.cjs' ? 0o755 : 0o644 });
  renameSync(`${path}.new`, path);
}

/** esbuild leaves regular expressions unescaped, and one such letter makes V8 hold the whole source at two bytes each. */
function inAscii(code: string): string {
  return code.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** core/doors/entry/run-cached.ts runs these. To wrap them there would copy megabytes at each start. */
function wrappedIfCached(path: string, code: string): string {
  const isCached = ['cli', 'hook', 'mcp'].includes(basename(path, '.cjs'));
  return isCached ? `(function (module, require, __filename, __dirname) {${code}})` : code;
}

/**
 * One self-contained file for each kind of process. Shared chunks would be smaller, but a sidecar that outlives an
 * upgrade could no longer load them.
 */
async function bundlePrograms(): Promise<void> {
  const workers = globSync('core/**/*.worker.ts', { cwd: root }).map((file) => [basename(file, '.ts'), file]);
  const programs = Object.entries({
    mio: 'core/doors/entry/main.ts',
    cli: 'core/doors/cli/main.ts',
    mcp: 'core/doors/mcp/main.ts',
    runtime: 'core/doors/runtime/main.ts',
    'repository-notes': 'core/memory/repository-notes/read.ts',
    'electron-main': 'electron/main.ts',
    preload: 'electron/preload.ts',
  });
  const options = {
    absWorkingDir: root,
    outdir: join(dist, 'bin'),
    outExtension: { '.js': '.cjs' },
    bundle: true,
    platform: 'node',
    format: 'cjs',
    target: 'node20',
    mainFields: ['module', 'main'],
    external: ['electron'],
    // core/doors/entry/run-cached.ts runs a bundle as a plain script, which cannot use import().
    supported: { 'dynamic-import': false },
    plugins: [await lateImports(root), engineBinding, plainFirstRows, usedMcpOnly],
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    write: false,
    metafile: true,
    logLevel: 'warning',
  } satisfies BuildOptions;
  const results = await Promise.all([
    build({ ...options, entryPoints: Object.fromEntries([...programs, ...workers]) }),
    build({
      ...options,
      entryPoints: { hook: 'core/doors/hook/main.ts' },
      plugins: [withoutHostParts, ...options.plugins],
    }),
  ]);
  const outputFiles = results.flatMap((result) => result.outputFiles);
  const inputs = new Set(results.flatMap(({ metafile }) => Object.keys(metafile.inputs)));
  for (const { path, text } of outputFiles) replaceFile(path, Buffer.from(wrappedIfCached(path, inAscii(text))));
  const notices = licenceNotices([...inputs].map((file) => join(root, file)));
  replaceFile(join(dist, 'bin', 'LICENCES.md'), Buffer.from(notices));
}

/** The bundled better-sqlite3 looks for `../prebuilds`. */
function copySqliteBindings(): void {
  const from = join(root, 'node_modules/better-sqlite3/prebuilds');
  for (const name of globSync('*.node', { cwd: from })) {
    replaceFile(join(dist, 'prebuilds', name), readFileSync(join(from, name)));
  }
}

async function bundleRenderer(): Promise<void> {
  const vite = await import('vite');
  await vite.build({
    configFile: false,
    root: join(root, 'renderer'),
    base: './',
    logLevel: 'warn',
    build: {
      outDir: join(dist, 'renderer'),
      emptyOutDir: true,
      // Libraries' "use client" lines mean nothing outside server rendering.
      rolldownOptions: { onwarn: (warning, warn) => warning.code === 'MODULE_LEVEL_DIRECTIVE' || warn(warning) },
      license: { fileName: 'LICENCES.md' },
      chunkSizeWarningLimit: 2000,
    },
  });
}

copySqliteBindings();
copyEngine(process.platform, process.arch);
copyOwnPtyBinding();
copyOwnKoffiBinding();
writeIcons(join(dist, 'icons'));
await Promise.all([bundlePrograms(), process.argv.includes('--no-renderer') || bundleRenderer()]);
