// `npm run test:hosts`: fetches the pinned hosts, then runs their tests where nothing but loopback can be reached.
// `--fetch` only fetches. Other words go to Vitest.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { join, resolve } from 'node:path';
import { BUILDS, fetchProgram } from './rig/programs.ts';

const root = resolve(import.meta.dirname, '../..');
const words = process.argv.slice(2);
const fetchAll = () => Promise.all(BUILDS.map(fetchProgram));

if (words.includes('--fetch')) {
  await fetchAll();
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

/** Runs test files one at a time, since OpenCode 2's service has a fixed port. The shell stays, to reap orphans. */
async function runLane(selection) {
  const vitest = [join(root, 'node_modules/vitest/vitest.mjs'), 'run', '--project=hosts', '--no-file-parallelism'];
  const inside = ['sh', '-c', 'ip link set lo up && "$@"; exit $?', 'sh', process.execPath, ...vitest, ...selection];
  const [code] = await once(spawn('unshare', [...namespaces, ...inside], { cwd: root, env, stdio: 'inherit' }), 'exit');
  return code;
}

await fetchAll();
// A whole run is dealt out to three lanes of about equal length, each with its own network. The last takes the rest.
const named = [['install'], ['recall', 'stacks', 'context', 'approval', 'settings', 'workbuddy']].map((names) =>
  names.map((name) => `test/real-hosts/${name}.test.ts`),
);
const lanes = words.length > 0 ? [words] : [...named, named.flat().map((file) => `--exclude=${file}`)];
const codes = await Promise.all(lanes.map(runLane));
process.exit(codes.every((code) => code === 0) ? 0 : 1);
