import { appendFileSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { redact } from '../redaction/redact.ts';
import { privateFolder } from './home.ts';
import type { Machine } from './machine.ts';

const ROTATE_AT_BYTES = 2_000_000;

export interface Log {
  info(message: string): void;
  error(message: string, cause?: unknown): void;
}

/** Writes to `logs/<name>.log`, keeping one older file. Never uses stdout, which belongs to a host's protocol. */
export function openLog(machine: Machine, name: string): Log {
  function write(level: string, text: string): void {
    const line = `${new Date(machine.now()).toISOString()} ${level} [${process.pid}] ${redact(text)}\n`;
    if (machine.env.MIO_OBSERVE_VERBOSE) process.stderr.write(line);
    try {
      const file = join(privateFolder(machine, 'logs'), `${name}.log`);
      if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) > ROTATE_AT_BYTES) renameSync(file, `${file}.1`);
      appendFileSync(file, line, { mode: 0o600 });
    } catch {
      // A full or read-only disk must not turn a log line into a second failure.
    }
  }
  return {
    info: (message) => write('info', message),
    error: (message, cause) =>
      write('error', cause === undefined ? message : `${message}: ${cause instanceof Error ? cause.stack : cause}`),
  };
}
