// node-pty comes as one package a system, and npm installs only this system's. Run as a program, as packing does, this
// adds the others to dist/pty.
import { hash } from 'node:crypto';
import { chmodSync, cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import spawn from 'cross-spawn';

const root = join(import.meta.dirname, '..');
const PREFIX = 'node_modules/@lydell/node-pty-';

/** Symbols, and a console host that Mio does not use. */
const UNUSED = /\.(?:pdb|map|md)$|[\\/]conpty$/;

const readJson = (path: string) => JSON.parse(readFileSync(path, 'utf8'));
export const lockedPackages = (): Record<string, { version: string; integrity: string }> =>
  readJson(join(root, 'package-lock.json')).packages;
const versionIn = (folder: string) =>
  existsSync(join(folder, 'package.json')) ? readJson(join(folder, 'package.json')).version : undefined;

function copyBinding(from: string, system: string): void {
  const to = join(root, 'dist', 'pty', system);
  if (versionIn(to) === versionIn(from)) return;
  rmSync(to, { recursive: true, force: true });
  cpSync(from, to, { recursive: true, filter: (path) => !UNUSED.test(relative(from, path)) });
  const helper = join(to, 'prebuilds', system, 'spawn-helper');
  if (existsSync(helper)) chmodSync(helper, 0o755);
}

/** A system without a package has no terminals, and says so when asked for one. */
export function copyOwnPtyBinding(): void {
  const system = `${process.platform}-${process.arch}`;
  if (existsSync(join(root, PREFIX + system))) copyBinding(join(root, PREFIX + system), system);
}

function run(program: string, words: string[], cwd: string): string {
  // An outer "npm pack" passes its own settings on.
  const env = Object.entries(process.env).filter(
    ([name]) => !/^npm_config_(pack_destination|dry_run|json)$/i.test(name),
  );
  const { status, stdout, stderr } = spawn.sync(program, words, {
    cwd,
    env: Object.fromEntries(env),
    encoding: 'utf8',
  });
  if (status !== 0) throw new Error(`${program} ${words.join(' ')} failed:\n${stderr}`);
  return stdout.trim();
}

/** Fetches the package that the lock file has at `path`, checks it against the hash there, and lends its folder. */
export function withLockedPackage(path: string, use: (folder: string) => void): void {
  const { version, integrity } = lockedPackages()[path] ?? {};
  const scratch = mkdtempSync(join(tmpdir(), 'mio-binding-'));
  try {
    const file = run('npm', ['pack', '--loglevel=error', `${path.replace('node_modules/', '')}@${version}`], scratch);
    if (`sha512-${hash('sha512', readFileSync(join(scratch, file)), 'base64')}` !== integrity)
      throw new Error(`${file} is not what package-lock.json names.`);
    run('tar', ['-xzf', file], scratch);
    use(join(scratch, 'package'));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

export function fetchAllPtyBindings(): void {
  mkdirSync(join(root, 'dist', 'pty'), { recursive: true });
  for (const [path, { version }] of Object.entries(lockedPackages())) {
    const system = path.slice(PREFIX.length);
    if (!path.startsWith(PREFIX) || versionIn(join(root, 'dist', 'pty', system)) === version) continue;
    withLockedPackage(path, (folder) => copyBinding(folder, system));
  }
}

if (import.meta.main) fetchAllPtyBindings();
