import { renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { constants } from 'node:os';
import { join } from 'node:path';
import { privateFolder, readTextIfPresent } from '../../base/system/home.ts';
import type { Machine } from '../../base/system/machine.ts';
import type { HealthCheck, ReadyCheck } from '../../contract/health.ts';

export interface JobFiles {
  /** Also holds the log's segments. */
  folder: string;
  spec: string;
  /** What the job writes to. The runtime moves its contents into the log. */
  spool: string;
  /** The wrapper's report: `pid N`, perhaps `relayed`, then `exit N` or `signal NAME`. */
  exit: string;
  /** Exists while the job can be typed into: a FIFO, or a file with its keeper's address. */
  input: string;
  /** On Linux, a FIFO that the root alone keeps open. */
  lifeline: string;
}

/** In the exit file, it says that only the root's group writes to the spool. */
export const RELAYED = 'relayed';

/** What to run and what to look for. One of `argv` and `command` is set. */
export interface Recipe {
  argv?: string[] | undefined;
  command?: string | undefined;
  match?: string | undefined;
  tty?: boolean | undefined;
  timeoutSeconds: number;
  /** Nobody asked for the timeout, so it spares a job that turns out to be a server. */
  isDefaultTimeout?: boolean | undefined;
}

/** A job's place in a stack. */
export interface Membership {
  id: string;
  after: string[];
  /** What the stack's files add to the environment. */
  variables: Record<string, string>;
  /** Of the process's whole description, to tell when that has changed. */
  digest: string;
  restartsAlways: boolean;
  port?: number | undefined;
}

/** All that a job needs to run, secrets included. It stays out of the database, and is deleted with the job's log. */
export interface Spec extends Recipe {
  id: string;
  cwd: string;
  env: Record<string, string>;
  ready?: ReadyCheck | undefined;
  health?: HealthCheck | false | undefined;
  stack?: Membership | undefined;
  /** Its input in the background. Default `ignore`. */
  stdin?: 'open' | 'ignore' | undefined;
  /** Whether the settings for agents' commands apply to its automatic restarts. */
  governed: boolean;
  /** The process whose end stops the job, unless its session has handed the job on. */
  tiedTo?: { pid: number; identity: string | null; sessionId?: string | undefined } | undefined;
}

export interface Ending {
  exitCode: number | null;
  signal: string | null;
  at: number;
}

/** Only the runtime empties a spool. While none runs, one that passes this size is discarded. */
export const UNREAD_SPOOL_BYTES = 512 << 20;

export const unreadDropRemark = (bytes: number | string): string =>
  `\n[mio] While the runtime was not running, ${bytes} bytes of output were dropped in all.\n`;

export function jobsFolder(machine: Machine): string {
  return join(machine.mioHome, 'jobs');
}

export function jobFiles(machine: Machine, id: string): JobFiles {
  const folder = join(jobsFolder(machine), id);
  const file = (name: string) => join(folder, name);
  return {
    folder,
    spec: file('spec.json'),
    spool: file('spool'),
    exit: file('exit'),
    input: file('input'),
    lifeline: file('lifeline'),
  };
}

/** Creates whichever of the folder, the spool and the exit file is missing. */
export function ensureFiles(machine: Machine, id: string): JobFiles {
  privateFolder(machine, 'jobs', id);
  const files = jobFiles(machine, id);
  for (const path of [files.spool, files.exit]) writeFileSync(path, '', { flag: 'a', mode: 0o600 });
  return files;
}

/** Readies the folder for a run, keeping the log of earlier ones. */
export function writeSpec(machine: Machine, spec: Spec): void {
  const files = ensureFiles(machine, spec.id);
  writeFileSync(files.exit, '');
  for (const path of [files.input, files.lifeline]) rmSync(path, { force: true });
  writeFileSync(`${files.spec}.new`, JSON.stringify(spec), { mode: 0o600 });
  renameSync(`${files.spec}.new`, files.spec);
}

export function readSpec(files: JobFiles): Spec | undefined {
  const text = readTextIfPresent(files.spec);
  try {
    return text === undefined ? undefined : JSON.parse(text);
  } catch {
    // A power cut can leave it empty. The job did not survive that either.
    return undefined;
  }
}

export function readCommandPid(files: JobFiles): number | undefined {
  return Number(/^pid (\d+)\n/m.exec(readTextIfPresent(files.exit) ?? '')?.[1]) || undefined;
}

export function isRelayed(files: JobFiles): boolean {
  return (readTextIfPresent(files.exit) ?? '').includes(`\n${RELAYED}\n`);
}

/** `sent` is the signal that Mio sent, if it sent one. */
export function readEnding(files: JobFiles, sent?: string): Ending | undefined {
  const report = readTextIfPresent(files.exit) ?? '';
  const [, kind, value = ''] = /^(exit|signal) (\S+)\n/m.exec(report) ?? [];
  if (!kind) return undefined;
  const at = Math.ceil(statSync(files.exit).mtimeMs);
  if (kind === 'signal') return { exitCode: null, signal: value, at };
  const code = Number(value);
  const signal = Object.entries(constants.signals).find(([, number]) => number + 128 === code)?.[0];
  // A shell gives 137 both for KILL and for `exit 137`, but remarks on the first ("Killed") in this file.
  const wasSignalled = signal && (signal === sent || /^(?!pid |exit |relayed$)./m.test(report));
  return wasSignalled ? { exitCode: null, signal, at } : { exitCode: code, signal: null, at };
}
