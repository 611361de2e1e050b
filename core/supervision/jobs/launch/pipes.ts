// The pipes of a plain job on POSIX. They are FIFOs, since Node's own pipes are sockets, which /dev/stderr cannot open.
import { execFile } from 'node:child_process';
import { closeSync, constants, existsSync, openSync, rmSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { Machine } from '../../../base/system/machine.ts';
import { codeOf, MioError } from '../../../contract/errors.ts';
import { commandText } from '../command-line.ts';
import { type JobFiles, jobsFolder, type Spec } from '../files.ts';

const TYPING_MS = 2000;

/** Node queues what a full pipe refuses, and drops the queue at `process.exit()`. This makes it wait, as other programs do. */
const PATIENT_NODE = `// Mio's jobs load this, so that a Node program that exits in a hurry loses none of its output.
try {
  if (require('fs').fstatSync(1).isFIFO()) process.stdout._handle.setBlocking(true);
} catch {}
try {
  if (require('fs').fstatSync(2).isFIFO()) process.stderr._handle.setBlocking(true);
} catch {}
`;

/** Programs that take the job's variables where that script is not, or keep them for longer than it lasts. */
const CARRIES_VARIABLES_AWAY =
  /(?:^|[\s;&|(/'"])(?:tmux|screen|zellij|pm2|docker|podman|nerdctl|distrobox|toolbox|apptainer|singularity|bwrap|chroot|flatpak|bazel)(?:-compose)?(?:\s|$)/;

export interface Pipes {
  /** Open for writing too, so that it never ends. */
  input?: number;
  output?: { reader: number; writer: number; lifeline: number };
}

/** False on a file system that has no FIFOs. */
function makeFifos({ env }: Machine, paths: string[]): Promise<boolean> {
  for (const path of paths) rmSync(path, { force: true });
  return promisify(execFile)('mkfifo', ['-m', '600', ...paths], { env: { PATH: `/usr/bin:/bin:${env.PATH}` } }).then(
    () => true,
    () => false,
  );
}

function openBothEnds(path: string): { reader: number; writer: number } {
  // Either end alone would wait for the other.
  const both = openSync(path, 'r+');
  try {
    return { reader: openSync(path, 'r'), writer: openSync(path, constants.O_WRONLY) };
  } finally {
    closeSync(both);
    rmSync(path);
  }
}

/**
 * On Linux, opening /dev/stderr opens the job's output anew, which would truncate a file, so the output is a pipe.
 * Other systems only duplicate the descriptor.
 */
export async function openPipes(machine: Machine, files: JobFiles, takesInput: boolean): Promise<Pipes> {
  const output = machine.platform === 'linux' ? join(files.folder, 'output') : undefined;
  const paths = [...(takesInput ? [files.input] : []), ...(output ? [output, files.lifeline] : [])];
  if (paths.length === 0 || !(await makeFifos(machine, paths))) return {};
  return {
    ...(takesInput && { input: openSync(files.input, 'r+') }),
    ...(output && { output: { ...openBothEnds(output), lifeline: openSync(files.lifeline, 'r+') } }),
  };
}

/** For a root that has no other pipes. */
export async function openLifeline(machine: Machine, { lifeline }: JobFiles): Promise<number | undefined> {
  return machine.platform === 'linux' && (await makeFifos(machine, [lifeline])) ? openSync(lifeline, 'r+') : undefined;
}

/** The variables of a job whose output is a pipe. */
export function withPatientNode(machine: Machine, spec: Spec): Record<string, string> {
  const { env } = spec;
  const given = env.NODE_OPTIONS ?? '';
  // Node's permission model would refuse to read the script.
  if (/--(?:experimental-)?permission\b(?!-)/.test(`${given} ${commandText(spec)}`)) return env;
  if (CARRIES_VARIABLES_AWAY.test(commandText(spec))) return env;
  const script = join(jobsFolder(machine), 'patient-node.cjs');
  if (!existsSync(script)) writeFileSync(script, PATIENT_NODE);
  const option = `--require ${/[\s"\\]/.test(script) ? JSON.stringify(script) : script}`;
  return given.includes(option) ? env : { ...env, NODE_OPTIONS: `${given} ${option}`.trim() };
}

export async function writeToInput(files: JobFiles, text: string): Promise<void> {
  const bytes = Buffer.from(text);
  const deadline = performance.now() + TYPING_MS;
  const input = openSync(files.input, constants.O_WRONLY | constants.O_NONBLOCK);
  try {
    for (let done = 0; done < bytes.length; ) {
      try {
        done += writeSync(input, bytes, done);
      } catch (error) {
        if (codeOf(error) !== 'EAGAIN') throw error;
        if (performance.now() > deadline)
          throw new MioError('conflict', `The job is not reading its input. It took ${done} of ${bytes.length} bytes.`);
        await sleep(20);
      }
    }
  } finally {
    closeSync(input);
  }
}
