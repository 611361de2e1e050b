// Plain JavaScript: this runs first, on whatever Node the user has, and brings the Node 24 that runs everything else.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));

/** @param {string} folder */
function manifestIn(folder) {
  const file = join(root, folder, 'package.json');
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {};
}

/** @param {string} words */
function npm(words) {
  // A global install from git runs this with its own settings in the environment.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^npm_config_(global|location|prefix|dry_run|allow_scripts)$/i.test(name),
  );
  const { status } = spawnSync(`npm ${words} --loglevel=error`, {
    cwd: root,
    env: Object.fromEntries(inherited),
    shell: true,
    stdio: ['ignore', 2, 2],
  });
  if (status === 0) return;
  console.error(`Mio could not install its dependencies: "npm ${words}" failed.`);
  process.exit(1);
}

const wanted = Object.entries(manifestIn('.').devDependencies);
const isComplete = existsSync(join(root, 'node_modules', '.package-lock.json'));
if (!isComplete || wanted.some(([name, version]) => manifestIn(`node_modules/${name}`).version !== version)) {
  console.error('Installing dependencies...');
  // Install scripts would call node-gyp, and so need Python, although better-sqlite3 ships its binaries.
  npm('ci --include=dev --ignore-scripts --no-audit --no-fund');
}
if (!existsSync(join(root, 'node_modules', 'node', 'bin', 'node'))) npm('rebuild node --ignore-scripts=false');
