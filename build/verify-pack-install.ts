// Installs Mio outside the checkout, from a tarball and from a git URL, uses each copy, and writes a report.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import spawn from 'cross-spawn';
import { fetchKoffiBindings } from './koffi-bindings.ts';
import { type Check, check, type Installed, runMio, smokeTest } from './pack-smoke.ts';
import { fetchAllPtyBindings } from './pty-bindings.ts';

const root = join(import.meta.dirname, '..');
const text = { type: 'string' } as const;
const { values } = parseArgs({ options: { 'artifact-dir': text, 'install-dir': text, 'report-path': text } });
const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'mio-pack-')));
const artifactDir = resolve(values['artifact-dir'] ?? process.env.MIO_PACK_ARTIFACT_DIR ?? join(root, 'release'));
const installDir = resolve(values['install-dir'] ?? process.env.MIO_PACK_INSTALL_DIR ?? scratch);
const reportPath = resolve(
  values['report-path'] ?? process.env.MIO_PACK_REPORT_PATH ?? join(artifactDir, `pack-install-${Date.now()}.json`),
);

// Without the checkout's own Node 24, so that the copies run on the Node that the user has.
const PATH = (process.env.PATH ?? '')
  .split(delimiter)
  .filter((folder) => !/node_modules|node-gyp-bin/.test(folder))
  .join(delimiter);
const outside = Object.entries(process.env).filter(
  ([name]) => !/^(npm_(?!config_(registry|cache|userconfig)$)|path$)/i.test(name),
);
const npmEnv = { ...Object.fromEntries(outside), PATH };

function run(command: string, words: string[], cwd: string): string {
  const { status, stdout, stderr } = spawn.sync(command, words, { cwd, env: npmEnv, encoding: 'utf8' });
  if (status !== 0) throw new Error(`${command} ${words.join(' ')} failed:\n${stderr}`);
  return stdout.trim();
}

/** A repository of the working tree as it stands, committed or not. */
function snapshotRepository(): string {
  const repository = join(scratch, 'repository');
  const files = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: root,
    encoding: 'utf8',
  });
  for (const file of files.split('\0'))
    if (file && existsSync(join(root, file))) cpSync(join(root, file), join(repository, file));
  const commit = [
    '-c',
    'user.name=Mio',
    '-c',
    'user.email=mio@example.com',
    '-c',
    'commit.gpgsign=false',
    'commit',
    '-qm',
    'Snapshot',
  ];
  for (const words of [['init', '-q'], ['add', '-A'], commit]) run('git', words, repository);
  return `git+${pathToFileURL(repository)}`;
}

function install(route: string, source: string, isGlobal: boolean): Installed {
  mkdirSync(installDir, { recursive: true });
  const prefix = mkdtempSync(join(installDir, `${route}-`));
  const home = mkdtempSync(join(scratch, 'home-'));
  if (!isGlobal) writeFileSync(join(prefix, 'package.json'), '{"private":true}');
  const where = ['--prefix', prefix, ...(isGlobal ? ['--global'] : [])];
  run('npm', ['install', ...where, source], prefix);
  // Only what npm needs to reach its registry, should Mio have to fetch Node 24.
  const reach = outside.filter(([name]) =>
    /proxy$|^NODE_EXTRA_CA_CERTS$|^npm_config_|^(SYSTEMROOT|COMSPEC|PATHEXT)$/i.test(name),
  );
  const npmSettings = ['cache', 'userconfig'].map((name) => [
    `npm_config_${name}`,
    run('npm', ['config', 'get', name], prefix),
  ]);
  return {
    node: run('node', ['-p', 'process.execPath'], prefix),
    script: join(run('npm', ['root', ...where], prefix), 'mio', 'dist', 'bin', 'mio.cjs'),
    home,
    env: {
      ...Object.fromEntries([...reach, ...npmSettings]),
      PATH,
      HOME: home,
      USERPROFILE: home,
      MIO_HOME: join(home, 'mio'),
    },
  };
}

/** With no source named, as the copy has to remember where it came from. */
function upgradeUnderAJob(installed: Installed): void {
  const mio = (...words: string[]) => runMio(installed, ...words);
  mio('install', 'claude-code');
  const job = mio('run', '--background', '--', installed.node, '-e', 'setInterval(() => {}, 1000)');
  const { pid } = mio('runtime', 'status');
  assert.deepEqual(mio('upgrade').failures, []);
  const after = mio('runtime', 'status');
  assert.ok(after.running && after.pid !== pid, 'The runtime was not replaced.');
  const running = mio('ps').jobs.find(({ id }: { id: string }) => id === job.id);
  assert.deepEqual([running.status, running.pid], ['running', job.pid]);
}

async function verify(
  route: 'tarball' | 'git',
  source: string,
): Promise<{ route: string; node: string; checks: Check[] }> {
  console.error(`From ${route === 'git' ? 'a git URL' : 'the tarball'}:`);
  const installed = install(route, source, route === 'tarball');
  const checks = await smokeTest(installed);
  if (route === 'tarball') checks.push(await check('upgrade', () => upgradeUnderAJob(installed)));
  checks.push(
    await check('stop', () =>
      [
        ['stop', 'all'],
        ['runtime', 'stop'],
      ].map((words) => runMio(installed, ...words)),
    ),
  );
  return { route, node: run(installed.node, ['--version'], scratch), checks };
}

try {
  if (existsSync(reportPath)) throw new Error(`${reportPath} exists, and a report is never overwritten.`);
  for (const folder of [artifactDir, dirname(reportPath)]) mkdirSync(folder, { recursive: true });
  fetchAllPtyBindings();
  fetchKoffiBindings();
  // Packs the build that is there. The git route builds for itself, as a user's install does.
  const pack = ['pack', '--ignore-scripts', '--loglevel=error', '--pack-destination', artifactDir];
  const file = run('npm', pack, root).split('\n').at(-1) ?? '';
  const tarball = join(artifactDir, file);
  const bytes = readFileSync(tarball);
  const routes = [await verify('tarball', tarball), await verify('git', snapshotRepository())];
  const checks = routes.flatMap((route) => route.checks);
  const failed = checks.filter(({ passed }) => !passed).length;
  const tarballs = [{ file, size: bytes.length, sha512: hash('sha512', bytes) }];
  const report = { createdAt: new Date().toISOString(), passed: failed === 0, tarballs, routes };
  writeFileSync(reportPath, `${JSON.stringify(report, null, 2)}\n`, { flag: 'wx' });
  console.log(`Report: ${reportPath}\n${checks.length - failed} passed, ${failed} failed`);
  process.exitCode = failed === 0 ? 0 : 1;
} finally {
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}
