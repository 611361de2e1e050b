import { cpSync, existsSync, globSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { build } from 'esbuild';

const root = join(import.meta.dirname, '..');
const dist = join(root, 'dist');

/**
 * One self-contained file for each kind of process. Shared chunks would be smaller, but a sidecar that outlives an
 * upgrade could no longer load them.
 */
async function bundlePrograms(): Promise<void> {
  const workers = globSync('core/**/*.worker.ts', { cwd: root }).map((file) => [basename(file, '.ts'), file]);
  const programs = Object.entries({
    mio: 'core/entry/main.ts',
    cli: 'core/cli/main.ts',
    mcp: 'core/mcp/main.ts',
    hook: 'core/hook/main.ts',
    runtime: 'core/runtime/main.ts',
    'electron-main': 'electron/main.ts',
    preload: 'electron/preload.ts',
  }).filter(([, file]) => existsSync(join(root, file)));
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: Object.fromEntries([...programs, ...workers]),
    outdir: join(dist, 'bin'),
    outExtension: { '.js': '.cjs' },
    bundle: true,
    platform: 'node',
    format: 'cjs',
    target: 'node20',
    mainFields: ['module', 'main'],
    external: ['electron'],
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    write: false,
    logLevel: 'warning',
  });
  for (const { path, contents } of outputFiles) {
    // Hosts may start Mio during a rebuild, and must never read half a file.
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(`${path}.new`, contents, { mode: basename(path) === 'mio.cjs' ? 0o755 : 0o644 });
    renameSync(`${path}.new`, path);
  }
}

/** The bundled better-sqlite3 looks for `../prebuilds`. A loaded binding must not be overwritten in place. */
function copySqliteBindings(): void {
  const from = join(root, 'node_modules/better-sqlite3/prebuilds');
  for (const name of globSync('*.node', { cwd: from })) {
    const target = join(dist, 'prebuilds', name);
    cpSync(join(from, name), `${target}.new`);
    renameSync(`${target}.new`, target);
  }
}

async function bundleRenderer(): Promise<void> {
  const vite = await import('vite');
  await vite.build({
    configFile: false,
    root: join(root, 'renderer'),
    base: './',
    logLevel: 'warn',
    build: { outDir: join(dist, 'renderer'), emptyOutDir: true, chunkSizeWarningLimit: 2000 },
  });
}

copySqliteBindings();
await Promise.all([bundlePrograms(), process.argv.includes('--no-renderer') || bundleRenderer()]);
