import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { setImmediate as yieldTurn } from 'node:timers/promises';
import { readProc } from '../../base/system/namespaces.ts';
import { sharedDaemon } from './daemons.ts';

/** Every process of a job inherits it, which finds those that left the job's group and lost their parent. */
export const TAG_VARIABLE = 'MIO_JOB_ID';

export interface ProcessInfo {
  pid: number;
  parent: number;
  group: number;
  /** Null where the system does not tell. */
  session: number | null;
  /** With the pid, names one process for good. */
  identity: string;
  /** The job whose environment it inherited. */
  tag: string | undefined;
  /** Its name, if it is a program that can be a shared daemon. */
  daemon?: string | undefined;
}

/** The living processes of a POSIX system. Zombies and the kernel's threads are left out. */
export interface ProcessTable {
  all(): Promise<ProcessInfo[]>;
  one(pid: number): Promise<ProcessInfo | undefined>;
  identityOf(pid: number): Promise<string | undefined>;
}

export type RunTool = (program: string, args: string[]) => Promise<string>;

/** `ps` and `lsof` exit with 1 when they find nothing, so only a failure to run them is an error. */
export const runTool: RunTool = (program, args) =>
  new Promise((resolve, reject) => {
    const env = { ...process.env, LC_ALL: 'C', TZ: 'UTC' };
    execFile(program, args, { env, maxBuffer: 256 << 20, timeout: 20_000, windowsHide: true }, (error, stdout) =>
      error && typeof error.code !== 'number' ? reject(error) : resolve(stdout),
    );
  });

const KERNEL_THREAD_FLAG = 0x20_0000;

function procTable(): ProcessTable {
  const boot = readProc('sys/kernel/random/boot_id').trim();
  const tagEntry = new RegExp(`(?:^|\0)${TAG_VARIABLE}=(\\w+)`);

  function read(pid: number): Omit<ProcessInfo, 'tag'> | undefined {
    const stat = readProc(`${pid}/stat`);
    // The name before it may hold spaces and brackets.
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    const [state, parent, group, session, , , flags] = fields;
    if (Number(flags) & KERNEL_THREAD_FLAG) return undefined;
    // A process whose first thread has ended shows as a zombie while its other threads run.
    if (!stat || state === 'X' || (state === 'Z' && fields[17] === '1')) return undefined;
    const identity = `${boot}/${fields[19]}`;
    return { pid, parent: Number(parent), group: Number(group), session: Number(session), identity };
  }

  function readWithTag(pid: number): ProcessInfo | undefined {
    const info = read(pid);
    if (!info) return undefined;
    const tag = tagEntry.exec(readProc(`${pid}/environ`))?.[1];
    // A daemon leads a session, unless it forked again after it took one.
    const mayBeDaemon = tag !== undefined || info.session === pid;
    const daemon = mayBeDaemon ? sharedDaemon(readProc(`${pid}/cmdline`).replaceAll('\0', ' ')) : undefined;
    return { ...info, tag, daemon };
  }

  return {
    all: async () => readdirSync('/proc').flatMap((name) => (/^\d+$/.test(name) && readWithTag(Number(name))) || []),
    one: async (pid) => readWithTag(pid),
    identityOf: async (pid) => read(pid)?.identity,
  };
}

/** For macOS, where `-E` adds each process's environment to its command. */
export function psTable(run: RunTool): ProcessTable {
  const tagEntry = new RegExp(` ${TAG_VARIABLE}=(\\w+)`);

  async function list(selection: string[]): Promise<ProcessInfo[]> {
    const listing = await run('/bin/ps', [...selection, '-E', '-ww', '-o', 'pid=,ppid=,pgid=,stat=,lstart=,command=']);
    return listing.split('\n').flatMap((line) => {
      const [, pid, parent, group, state, started, command = ''] =
        /^ *(\d+) +(\d+) +(\d+) +(\S+) +((?:\S+ +){4}\d{4}) *(.*)/.exec(line) ?? [];
      if (!started || state?.startsWith('Z')) return [];
      const identity = started.replace(/ +/g, ' ');
      const tag = tagEntry.exec(line)?.[1];
      return [
        {
          pid: Number(pid),
          parent: Number(parent),
          group: Number(group),
          session: null,
          identity,
          tag,
          daemon: sharedDaemon(command),
        },
      ];
    });
  }

  return {
    all: () => list(['-A']),
    one: async (pid) => (await list(['-p', `${pid}`]))[0],
    identityOf: async (pid) => (await list(['-p', `${pid}`]))[0]?.identity,
  };
}

/** Those who ask for all in the same turn, as a stack's jobs do, share one listing. It begins after they have asked. */
export function processTable(platform: NodeJS.Platform): ProcessTable {
  const table = platform === 'linux' ? procTable() : psTable(runTool);
  let next: Promise<ProcessInfo[]> | undefined;
  async function listSoon(): Promise<ProcessInfo[]> {
    await yieldTurn();
    next = undefined;
    return table.all();
  }
  return { ...table, all: () => (next ??= listSoon()) };
}
