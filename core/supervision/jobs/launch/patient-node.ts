// Node queues what a full pipe refuses, and drops the queue at `process.exit()`. A preloaded script makes it wait instead.
// Node dies if it cannot read that script, as in a container or as another user, so NODE_OPTIONS is never passed on. A
// `node` at the front of the PATH sets it for one program: where that cannot be read, the search just goes on.

import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { privateFolder, readTextIfPresent } from '../../../base/system/home.ts';
import type { Machine } from '../../../base/system/machine.ts';
import { findProgram } from '../../../base/system/programs.ts';
import { commandText, shellCommand, shellFor } from '../command-line.ts';
import type { Spec } from '../files.ts';

/** In a syntax that old versions of Node can read. */
const PRELOAD = `// Mio's jobs load this into Node, so that a program that exits in a hurry loses none of its output.
const fs = require('fs');
const { env } = process;

function restoreVariables() {
  if (env.MIO_NODE_OPTIONS) env.NODE_OPTIONS = env.MIO_NODE_OPTIONS;
  else delete env.NODE_OPTIONS;
  if (env.MIO_NODE && env.PATH) env.PATH = __dirname + ':' + env.PATH;
  delete env.MIO_NODE_OPTIONS;
  delete env.MIO_NODE;
}

// On a pipe of the program's own, waiting could be a deadlock.
const isJobsOutput = (descriptor) => /job_\\w+.output/.test(fs.readlinkSync('/proc/self/fd/' + descriptor));

// Yarn puts a node of its own first on the PATH, and tsx starts Node by its path.
function throughLauncher(options) {
  const launcher = __dirname + '/node';
  fs.accessSync(launcher, fs.constants.X_OK);
  const withLauncher = (pair) => pair.includes(__dirname) ? pair.replace(/^PATH=/, () => 'PATH=' + __dirname + ':') : pair;
  const envPairs = options.envPairs.map(withLauncher);
  if (options.file !== process.execPath) return Object.assign({}, options, { envPairs });
  return Object.assign({}, options, { file: launcher, envPairs: envPairs.concat('MIO_NODE=' + options.file) });
}

function coverChildren() {
  const { prototype } = require('child_process').ChildProcess;
  const { spawn } = prototype;
  prototype.spawn = function (options) {
    const sharesOutput = /inherit|[12]|object/.test(options.stdio) && options.uid === undefined;
    return spawn.call(this, (sharesOutput && attempt(() => throughLauncher(options))) || options);
  };
}

function attempt(work) {
  try {
    return work();
  } catch (_) {}
}

if (env.MIO_NODE_OPTIONS !== undefined) {
  restoreVariables();
  attempt(() => isJobsOutput(1) && process.stdout._handle.setBlocking(true));
  attempt(() => isJobsOutput(2) && process.stderr._handle.setBlocking(true));
  attempt(coverChildren);
}
`;

/** It takes itself off the PATH until the preload runs, or a version manager's `node` could find it again. */
const launcher = (shell: string, option: string) => `#!${shell}
# Starts MIO_NODE or the next node on the PATH, with Mio's preload unless one of its options would clash.
PATH=$(set -f; IFS=:; for each in $PATH; do [ "$each/node" -ef "$0" ] || printf '%s:' "$each"; done)
PATH=\${PATH%:}
set -- "\${MIO_NODE:-node}" "$@"
unset MIO_NODE
case "$* $NODE_OPTIONS" in *--permission* | *--experimental-p* | *--env-file*) exec "$@" ;; esac
[ -n "\${MIO_NODE_OPTIONS+set}" ] || export MIO_NODE_OPTIONS="$NODE_OPTIONS" NODE_OPTIONS=${option}" $NODE_OPTIONS"
MIO_NODE=$1 exec "$@"
`;

/** By its path, and without flags of Node's own, which may forbid the script, skip it, or bring their own NODE_OPTIONS. */
const RUNS_NODE = /^(?:cd [^\s;&|]+ && )?(["']?)[^\s"'=]*\/node\1 (?:-[ep] |[^-\s])/;
const QUOTED = /'[^']*'|"(?:[^"\\`$]|\\.)*"|\\./gs;

function isNodeAlone(command: string): boolean {
  const rest = command.replace(QUOTED, '').replace(/^cd \S* && |\d?>&\d/g, '');
  return RUNS_NODE.test(command) && !/[;&|`(\n]/.test(rest);
}

/** Another job may be running it. */
function install(path: string, text: string): void {
  if (readTextIfPresent(path) === text) return;
  writeFileSync(`${path}.${process.pid}`, text, { mode: 0o700 });
  renameSync(`${path}.${process.pid}`, path);
}

/** The variables of a job whose output is a pipe. */
export function withPatientNode(machine: Machine, spec: Spec): Record<string, string> {
  const env = { ...spec.env };
  const folder = privateFolder(machine, 'jobs', 'patient-node');
  const preload = join(folder, 'preload.cjs');
  const option = `--require ${JSON.stringify(preload)}`;
  install(preload, PRELOAD);
  // bash passes on the variables that dash cannot name.
  const shell = shellFor('linux', { PATH: '/usr/bin' }).replace(/bash$/, 'bash -p');
  install(join(folder, 'node'), launcher(shell, shellCommand('linux', [option])));
  if (env.PATH && findProgram('node', env) && !folder.includes(':')) env.PATH = `${folder}:${env.PATH}`;
  const given = env.NODE_OPTIONS ?? '';
  if (!isNodeAlone(commandText(spec).trim()) || /permission|policy/.test(given)) return env;
  // First, so that the user's own preloads find their variables as they were.
  return { ...env, MIO_NODE_OPTIONS: given, NODE_OPTIONS: `${option} ${given}`.trim() };
}
