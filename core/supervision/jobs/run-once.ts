import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync } from 'node:fs';
import { Socket } from 'node:net';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { privateFolder } from '../../base/system/home.ts';
import { newId } from '../../base/system/ids.ts';
import type { Env, Machine } from '../../base/system/machine.ts';
import { messageOf } from '../../contract/errors.ts';
import { JobObject } from '../processes/job-object.ts';
import { processTable } from '../processes/table.ts';
import { killWindowsTree } from '../processes/taskkill.ts';
import { sendSignal, stopTree } from '../processes/tree.ts';
import { checkShellCommand, shellFor } from './command-line.ts';
import { commandEnv } from './environment.ts';
import type { Ends } from './launch/masked-pty.ts';
import { openWidePipe } from './launch/pipes.ts';

const GRACE_MS = 1000;

/** How long a background child may hold the output open after the command has ended. */
const DRAIN_MS = 250;

export interface RunOnce {
  command: string;
  cwd: string;
  env: Env;
  timeoutMs: number;
  /** Of the output's end. Default 256 KB. */
  maxBytes?: number;
  /** Marks its processes, so that a later runtime can find them. Never the same for two runs at once. */
  tag?: string;
  /** Ends the command like a timeout. */
  signal?: AbortSignal;
}

export interface RunResult {
  exitCode: number | null;
  signal: string | null;
  timedOut: boolean;
  /** Why the command could not be started. */
  spawnError: string | null;
  /** Stdout and stderr together, raw and not redacted. */
  output: string;
}

/** Node's own pipes are sockets, on which Linux cannot open /dev/stderr. */
async function openRealPipe(machine: Machine): Promise<Ends | undefined> {
  if (machine.platform !== 'linux') return undefined;
  return openWidePipe(machine, join(privateFolder(machine, 'run'), newId('pipe')));
}

function spawnPiped(command: string, options: SpawnOptions, pipe: Ends | undefined): [ChildProcess, Readable[]] {
  if (!pipe) {
    const child = spawn(command, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
    return [child, [child.stdout, child.stderr]];
  }
  // It closes by itself once it has no writer, as after a failed start.
  const output = new Socket({ fd: pipe.reader, writable: false });
  try {
    return [spawn(command, { ...options, stdio: ['ignore', pipe.writer, pipe.writer] }), [output]];
  } finally {
    closeSync(pipe.writer);
  }
}

/** Runs a shell command to its end, and then ends whatever it left running. Authorize the command first. */
export async function runOnce(machine: Machine, run: RunOnce): Promise<RunResult> {
  const { platform, env } = machine;
  const { command, cwd, timeoutMs, maxBytes = 256 << 10, tag = newId('run') } = run;
  const result: RunResult = {
    exitCode: null,
    signal: null,
    timedOut: false,
    spawnError: null,
    output: '',
  };
  const isWindows = platform === 'win32';
  const jobObject = isWindows ? JobObject.create(machine) : undefined;
  // Nothing would time the command out after this process was killed.
  jobObject?.tieToThisProcess(true);
  const chunks: Buffer[] = [];
  let size = 0;
  const cut = Promise.withResolvers<false>();
  const abort = () => cut.resolve(false);
  const timer = setTimeout(() => {
    result.timedOut = true;
    abort();
  }, timeoutMs);
  run.signal?.addEventListener('abort', abort);
  try {
    run.signal?.throwIfAborted();
    checkShellCommand(platform, command);
    const options = {
      shell: shellFor(platform, run.env),
      cwd,
      env: commandEnv(run.env, cwd, tag),
      detached: !isWindows,
      windowsHide: true,
    };
    const [child, streams] = spawnPiped(command, options, await openRealPipe(machine));
    const isHeld = child.pid !== undefined && jobObject?.add(child.pid);
    await once(child, 'spawn');
    const pid = child.pid as number;
    for (const stream of streams) {
      stream.on('data', (chunk: Buffer) => {
        chunks.push(chunk);
        size += chunk.length;
        while (size - (chunks[0]?.length ?? 0) >= maxBytes) size -= chunks.shift()?.length ?? 0;
      });
    }
    const closed = Promise.allSettled(streams.map((stream) => finished(stream))).then(() => true);
    const drained = () => Promise.race([closed, sleep(DRAIN_MS, false, { ref: false })]);
    const exited = await Promise.race([once(child, 'exit'), cut.promise]);
    clearTimeout(timer);
    if (isHeld) {
      if (exited) await drained();
      await jobObject?.kill();
    } else if (isWindows) {
      if (!exited) await killWindowsTree(env, pid);
    } else if (!exited || !(await drained()) || sendSignal(-pid, 0)) {
      const table = processTable(platform);
      // Until it is reaped, the child's pid cannot have been reused.
      const identity = exited ? null : ((await table.identityOf(pid)) ?? null);
      await stopTree(table, { tag, pid, identity, justEnded: true }, { signal: 'SIGTERM', graceMs: GRACE_MS });
    }
    await drained();
    for (const stream of streams) stream.destroy();
    const output = Buffer.concat(chunks).subarray(-maxBytes).toString();
    return { ...result, exitCode: child.exitCode, signal: child.signalCode, output };
  } catch (error) {
    return { ...result, spawnError: messageOf(error) };
  } finally {
    jobObject?.close();
    clearTimeout(timer);
    run.signal?.removeEventListener('abort', abort);
  }
}
