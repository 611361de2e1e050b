// Node queues what a full pipe refuses, and drops the queue at `process.exit()`. A preloaded script makes it wait instead.
// Node dies if it cannot read that script, as in a sandbox or as another user, so only a Node that Mio itself starts is given it.
// A `node` of Mio's own on the PATH would reach more, but would be what `which node` names, copies and builds paths from.

import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readTextIfPresent } from '../../../base/system/home.ts';
import type { Machine } from '../../../base/system/machine.ts';
import { commandText } from '../command-line.ts';
import { jobsFolder, type Spec } from '../files.ts';

const SCRIPT = `// Mio's Node jobs load this, so that one that exits in a hurry loses none of its output. It is not passed on.
const { env } = process;
if (env.MIO_NODE_OPTIONS !== undefined) {
  if (env.MIO_NODE_OPTIONS) env.NODE_OPTIONS = env.MIO_NODE_OPTIONS;
  else delete env.NODE_OPTIONS;
  delete env.MIO_NODE_OPTIONS;
  for (const name of ['stdout', 'stderr']) {
    try {
      process[name]._handle.setBlocking(true);
    } catch {}
  }
}
`;

/** Without flags of Node's own, which may forbid the script, skip it, or bring their own NODE_OPTIONS. */
const RUNS_NODE = /^(?:cd [^\s;&|]+ && )?(["']?)(?:[^\s"'=]*\/)?node\1 (?:-[ep] |[^-\s])/;
const QUOTED = /'[^']*'|"(?:[^"\\`$]|\\.)*"|\\./gs;

function isNodeAlone(command: string): boolean {
  const rest = command.replace(QUOTED, '').replace(/^cd \S* && |\d?>&\d/g, '');
  return RUNS_NODE.test(command) && !/[;&|`(\n]/.test(rest);
}

/** Another job may be loading it. */
function install(path: string): void {
  if (readTextIfPresent(path) === SCRIPT) return;
  writeFileSync(`${path}.${process.pid}`, SCRIPT, { mode: 0o600 });
  renameSync(`${path}.${process.pid}`, path);
}

/** The variables of a job whose output is a pipe. */
export function withPatientNode(machine: Machine, spec: Spec): Record<string, string> {
  const { env } = spec;
  const given = env.NODE_OPTIONS ?? '';
  if (!isNodeAlone(commandText(spec).trim()) || /permission|policy/.test(given)) return env;
  const script = join(jobsFolder(machine), 'patient-node.cjs');
  install(script);
  // First, so that the user's own preloads find their variables as they were.
  return { ...env, MIO_NODE_OPTIONS: given, NODE_OPTIONS: `--require ${JSON.stringify(script)} ${given}`.trim() };
}
