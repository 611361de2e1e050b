// The last release, built from git's history by its own bundler with the packages that are installed today.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../support/sandbox.ts';

const COMMIT = 'c28ba40321d1292eaf2cf3c12d90bf90c4d4d90e';
const CACHE = join(ROOT, '.cache/releases');
const BUILT = join(CACHE, COMMIT);

export function hasRelease() {
  return existsSync(BUILT) || spawnSync('git', ['cat-file', '-e', COMMIT], { cwd: ROOT }).status === 0;
}

function build(folder) {
  const sources = ['build', 'core', 'electron', 'package.json', 'tsconfig.json'];
  const archive = execFileSync('git', ['archive', COMMIT, ...sources], { cwd: ROOT, maxBuffer: 2 ** 26 });
  execFileSync('tar', ['-x'], { cwd: folder, input: archive });
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'));
  execFileSync(join(ROOT, 'node_modules/.bin/node'), ['build/bundle.ts', '--no-renderer'], { cwd: folder });
  // Of two builds with one version number, this file's time tells the older.
  utimesSync(join(folder, 'dist/bin/runtime.cjs'), 1, 1);
}

/** The path of its `mio.cjs`. Only the first call in a clone builds it. */
export function releasedMio() {
  if (!existsSync(BUILT)) {
    mkdirSync(CACHE, { recursive: true });
    const folder = mkdtempSync(join(CACHE, 'building-'));
    try {
      build(folder);
      renameSync(join(folder, 'dist'), BUILT);
    } finally {
      rmSync(folder, { recursive: true });
    }
  }
  return join(BUILT, 'bin/mio.cjs');
}
