// `npm run test:hosts`: fetches the pinned hosts, then runs their tests where nothing but loopback can be reached.
// `--fetch` only fetches.
import { spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

const root = resolve(import.meta.dirname, '../..');

function fetchHosts() {
  const folder = join(root, '.cache', 'hosts');
  const stamp = join(folder, 'installed-lock.json');
  const lock = readFileSync(join(import.meta.dirname, 'package-lock.json'), 'utf8');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === lock) return folder;
  console.error('Fetching the pinned agent hosts (2 GB)...');
  mkdirSync(folder, { recursive: true });
  for (const name of ['package.json', 'package-lock.json'])
    copyFileSync(join(import.meta.dirname, name), join(folder, name));
  // No host's code runs outside the namespace, not even an install script. Both OpenCodes want the same link.
  const flags = ['--ignore-scripts', '--no-bin-links', '--no-audit', '--no-fund', '--loglevel=error'];
  // Not `npm ci`, which refuses a lock file that lacks some other systems' optional binaries.
  if (spawnSync('npm', ['install', '--prefix', folder, ...flags], { cwd: folder, stdio: 'inherit' }).status !== 0)
    process.exit(1);
  writeFileSync(stamp, lock);
  return folder;
}

if (process.argv.includes('--fetch')) {
  fetchHosts();
  process.exit(0);
}

// The process namespace ends whatever daemon a host leaves behind.
const namespaces = [
  ...(process.getuid?.() === 0 ? [] : ['--map-root-user']),
  ...['--net', '--pid', '--fork', '--kill-child', '--mount-proc'],
];
const env = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin:/sbin` };

if (spawnSync('unshare', [...namespaces, 'ip', 'link', 'set', 'lo', 'up'], { env }).status !== 0) {
  console.error('Skipped. The real hosts need Linux with util-linux, iproute2 and the right to make namespaces.');
  process.exit(process.env.MIO_TEST_NO_SKIP ? 1 : 0);
}

const hosts = resolve(process.env.MIO_TEST_HOSTS ?? fetchHosts());
// One file at a time, since OpenCode 2's service has a fixed port. The shell stays, to reap orphans.
const vitest = [join(root, 'node_modules/vitest/vitest.mjs'), 'run', '--project=hosts', '--no-file-parallelism'];
const inside = ['sh', '-c', 'ip link set lo up && "$@"; exit $?', 'sh', process.execPath, ...vitest];
const { status } = spawnSync('unshare', [...namespaces, ...inside, ...process.argv.slice(2)], {
  cwd: root,
  env: { ...env, MIO_TEST_HOSTS: hosts },
  stdio: 'inherit',
});
process.exit(status ?? 1);
