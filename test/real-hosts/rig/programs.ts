// Each pinned host is fetched by itself, into a folder named after its lock file, so a new pin disturbs no other.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';

const PINS = resolve(import.meta.dirname, '../hosts');
const CACHE = resolve(process.env.MIO_TEST_HOSTS ?? join(import.meta.dirname, '../../../.cache/real-hosts'));

// No host's code runs outside the namespace, not even an install script.
const FLAGS = ['--ignore-scripts', '--no-bin-links', '--no-audit', '--no-fund', '--loglevel=error'];

export const BUILDS = readdirSync(PINS).filter((name) => existsSync(join(PINS, name, 'spec.ts')));

const lockFile = (build) => join(PINS, build, 'package-lock.json');

// Not `npm ci`, which refuses a lock file that lacks some other systems' optional binaries.
const npmInstall = (folder, ...more) =>
  promisify(execFile)('npm', ['install', '--prefix', folder, ...FLAGS, ...more], { cwd: folder });

export function programFolder(build) {
  const hash = createHash('sha256')
    .update(readFileSync(lockFile(build)))
    .digest('hex');
  return join(CACHE, `${build}-${hash.slice(0, 12)}`);
}

/** A host without a lock file gets one, so deleting that file is how a new version is pinned. */
export async function fetchProgram(build) {
  if (!existsSync(lockFile(build))) {
    await npmInstall(dirname(lockFile(build)), '--package-lock-only', '--omit-lockfile-registry-resolved');
  }
  const folder = programFolder(build);
  if (existsSync(folder)) return;
  console.error(`Fetching ${build}...`);
  mkdirSync(CACHE, { recursive: true });
  const draft = mkdtempSync(`${folder}.`);
  try {
    for (const name of ['package.json', 'package-lock.json']) copyFileSync(join(PINS, build, name), join(draft, name));
    await npmInstall(draft);
    // Another run may have fetched it meanwhile.
    if (!existsSync(folder)) renameSync(draft, folder);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}
