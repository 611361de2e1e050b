// A Windows job object, which holds every descendant of the process put into it, whatever becomes of their parents.
import { setTimeout as sleep } from 'node:timers/promises';
import { sharedDaemon } from './daemons.ts';
import { type Places, type Win32, win32 } from './win32.ts';

// Windows's own numbers. The offsets and sizes are those of 64-bit systems.
const ACCESS = { terminate: 0x1, setQuota: 0x100, query: 0x400, queryLimited: 0x1000 };
const JOB_PIDS = { kind: 3, countAt: 4, firstAt: 8 };
const JOB_LIMITS = { kind: 9, bytes: 144, flagsAt: 16, killOnClose: 0x2000 };
const PROCESS_BASICS = { kind: 0, bytes: 48, parentAt: 40 };
const PROCESS_COMMAND = { kind: 60, textAt: 16 };
const CTRL_C = 0;

const MOST_PROCESSES = 4096;
const COMMAND_BYTES = 66_000;
const KILL_ROUNDS = 40;
const POLL_MS = 50;

/** Windows's hosts of consoles, and Mio's own programs, which a command of the job may have started. */
const BYSTANDER = /\b(?:conhost|OpenConsole)\.exe\b|[\\/](?:runtime|keeper\.worker)\.cjs\b/i;

/** After Ctrl-C it would ask "Terminate batch job?" of nobody. */
const SHELL = /^(?:"[^"]*|\S*)\bcmd(?:\.exe)?\b/i;

interface Member {
  pid: number;
  parent: number;
  command: string;
}

export class JobObject {
  readonly #system: Win32;
  readonly #handle: number;

  private constructor(system: Win32) {
    this.#system = system;
    this.#handle = system.createJob(null, null);
  }

  /** Undefined where there are none, or a policy forbids loading the binding. */
  static create(places: Places): JobObject | undefined {
    try {
      const system = win32(places);
      return system && new JobObject(system);
    } catch {
      return undefined;
    }
  }

  add(pid: number): boolean {
    const assign = (process: number) => this.#system.assignToJob(this.#handle, process);
    return Boolean(this.#withProcess(pid, ACCESS.setQuota | ACCESS.terminate, assign));
  }

  /** A detached process ignores Ctrl-C, and so would all that it starts. */
  letChildrenHearCtrlC(): void {
    this.#system.ignoreCtrlC(null, 0);
  }

  /** Whether Windows ends the members when this process ends, however it does. */
  tieToThisProcess(isTied: boolean): void {
    const limits = Buffer.alloc(JOB_LIMITS.bytes);
    limits.writeUInt32LE(isTied ? JOB_LIMITS.killOnClose : 0, JOB_LIMITS.flagsAt);
    this.#system.setJob(this.#handle, JOB_LIMITS.kind, limits, limits.length);
  }

  /** Without this process, shared daemons and what those started. */
  members(): Member[] {
    const all = this.#all();
    const spared = new Set(all.filter(({ command }) => BYSTANDER.test(command) || sharedDaemon(command)));
    for (const { pid } of spared) for (const child of all) if (child.parent === pid) spared.add(child);
    return all.filter((member) => !spared.has(member));
  }

  daemons(): string[] {
    return [...new Set(this.#all().flatMap(({ command }) => sharedDaemon(command) ?? []))];
  }

  /** Presses Ctrl-C in the members' console, and waits for them to end. Only a process without a console can. */
  async interrupt(graceMs: number): Promise<void> {
    if (!this.members().some(({ pid }) => this.#system.attachConsole(pid))) return;
    this.#system.ignoreCtrlC(null, 1);
    if (!this.#system.sendConsoleEvent(CTRL_C, 0)) return;
    const deadline = performance.now() + graceMs;
    do await sleep(POLL_MS);
    while (performance.now() < deadline && this.members().some(({ command }) => !SHELL.test(command)));
  }

  async kill(): Promise<void> {
    for (let round = 0; round < KILL_ROUNDS; round++) {
      const members = this.members();
      if (members.length === 0) return;
      for (const { pid } of members) this.#terminate(pid);
      await sleep(POLL_MS);
    }
  }

  /** Whatever is left goes on. */
  close(): void {
    this.tieToThisProcess(false);
    this.#system.close(this.#handle);
  }

  /** The pid may have been reused since it was listed, so the open process is asked whose it is. */
  #terminate(pid: number): void {
    this.#withProcess(pid, ACCESS.terminate | ACCESS.query, (process) => {
      const answer = Buffer.alloc(4);
      this.#system.isInJob(process, this.#handle, answer);
      if (answer.readInt32LE() !== 0) this.#system.terminate(process, 1);
    });
  }

  #all(): Member[] {
    const list = Buffer.alloc(JOB_PIDS.firstAt + 8 * MOST_PROCESSES);
    this.#system.queryJob(this.#handle, JOB_PIDS.kind, list, list.length, null);
    const pidAt = (_: unknown, index: number) => list.readUInt32LE(JOB_PIDS.firstAt + 8 * index);
    return Array.from({ length: list.readUInt32LE(JOB_PIDS.countAt) }, pidAt)
      .filter((pid) => pid !== process.pid)
      .flatMap((pid) => this.#withProcess(pid, ACCESS.queryLimited, (process) => this.#describe(pid, process)) ?? []);
  }

  #describe(pid: number, process: number): Member {
    return { pid, parent: parentOfHandle(this.#system, process), command: this.#commandOf(process) };
  }

  /** Only the program's path, where the system does not tell the rest. */
  #commandOf(process: number): string {
    const text = Buffer.alloc(COMMAND_BYTES);
    const { kind, textAt } = PROCESS_COMMAND;
    if (this.#system.queryProcess(process, kind, text, text.length, null) === 0) {
      return text.toString('utf16le', textAt, textAt + text.readUInt16LE());
    }
    const length = Buffer.alloc(4);
    length.writeUInt32LE(text.length / 2);
    const isKnown = this.#system.imageName(process, 0, text, length);
    return isKnown ? `"${text.toString('utf16le', 0, 2 * length.readUInt32LE())}"` : '';
  }

  #withProcess<Result>(pid: number, access: number, work: (process: number) => Result): Result | undefined {
    const process = this.#system.openProcess(access, 0, pid);
    if (!process) return undefined;
    try {
      return work(process);
    } finally {
      this.#system.close(process);
    }
  }
}

function parentOfHandle(system: Win32, process: number): number {
  const basics = Buffer.alloc(PROCESS_BASICS.bytes);
  system.queryProcess(process, PROCESS_BASICS.kind, basics, basics.length, null);
  return basics.readUInt32LE(PROCESS_BASICS.parentAt);
}

export function parentOf(system: Win32, pid: number): number | undefined {
  const process = system.openProcess(ACCESS.queryLimited, 0, pid);
  if (!process) return undefined;
  const parent = parentOfHandle(system, process);
  system.close(process);
  return parent;
}
