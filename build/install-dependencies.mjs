// Plain JavaScript: this runs first, on whatever Node the user has, and brings the Node 24 that runs everything else.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const stampFile = join(root, 'node_modules', '.mio-installed');
const stamp = createHash('sha256')
  .update(readFileSync(join(root, 'package-lock.json')))
  .digest('hex');

/** @param {string} words */
function npm(words) {
  const { status } = spawnSync(`npm ${words}`, { cwd: root, shell: true, stdio: ['ignore', 2, 2] });
  if (status === 0) return;
  console.error(`Mio could not install its dependencies: "npm ${words}" failed.`);
  process.exit(1);
}

if (!existsSync(stampFile) || readFileSync(stampFile, 'utf8') !== stamp) {
  console.error('Installing dependencies...');
  // Install scripts would call node-gyp, and so need Python, although better-sqlite3 ships its binaries.
  npm('ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error');
  npm('rebuild node --ignore-scripts=false --loglevel=error');
  writeFileSync(stampFile, stamp);
}
