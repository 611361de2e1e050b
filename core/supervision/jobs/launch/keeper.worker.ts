// A job's root on Windows, run as a process of its own. It owns the command's pipes, since Git Bash's tools cannot write
// to an append-mode handle, and stays alive as the tree's root for taskkill.
import { spawn } from 'node:child_process';
import { appendFileSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { pipeline } from 'node:stream';
import crossSpawn from 'cross-spawn';
import { messageOf } from '../../../contract/errors.ts';
import { shellFor } from '../command-line.ts';
import { type JobFiles, type Spec, UNREAD_SPOOL_BYTES, unreadDropRemark } from '../files.ts';
import { keeperAddress } from './keeper-link.ts';

/** How long a background child may hold the pipes open before the command's end is reported anyway. */
const DRAIN_MS = 250;
const NOT_STARTED = 127;

const files: JobFiles = JSON.parse(process.argv[2] ?? '');
const { id, argv, command = '', cwd, env }: Spec = JSON.parse(readFileSync(files.spec, 'utf8'));
const options = {
  cwd,
  // On a pipe Python writes in the system's code page, and fails at the first character that is not in it.
  env: { PYTHONIOENCODING: 'utf-8', ...env },
  // With any inherited handle, Windows gives the command a console window.
  stdio: 'pipe',
  windowsHide: true,
} as const;
const [program, ...words] = argv ?? [];
// cross-spawn runs .cmd files, but given a shell it takes every exit code 1 for a missing program.
const child =
  program === undefined
    ? spawn(command, { ...options, shell: shellFor(process.platform, env) })
    : crossSpawn(program, words, options);
const streams = [child.stdout, child.stderr].filter((stream) => stream !== null);
let held: Buffer[] | undefined;
let outcome: string | undefined;
let isReported = false;
let isClosed = false;
let droppedBytes = 0;

function append(path: string, data: Buffer | string): void {
  try {
    // Closing the file each time is what makes Windows tell its watchers.
    appendFileSync(path, data);
    const { size } = statSync(path);
    if (size <= UNREAD_SPOOL_BYTES) return;
    droppedBytes += size;
    writeFileSync(path, unreadDropRemark(droppedBytes));
  } catch {
    // A full disk costs output, and must not end the job.
  }
}

function finish(): void {
  if (held || !outcome) return;
  if (isClosed) server.close();
  if (!isReported) append(files.exit, `${outcome}\n`);
  isReported = true;
  if (isClosed) process.exit();
}

const server = createServer((socket) => {
  socket.on('error', () => socket.destroy());
  socket.once('data', (request) => {
    if (request.toString() === 'hold') {
      held ??= [];
      for (const stream of streams) stream.pause();
      socket.once('close', () => {
        append(files.spool, Buffer.concat(held ?? []));
        held = undefined;
        for (const stream of streams) stream.resume();
        if (isClosed) finish();
        else if (outcome) setTimeout(finish, DRAIN_MS).unref();
      });
    }
    socket.write(`${process.pid}`);
  });
}).listen(keeperAddress(files.folder, id), () => append(files.exit, `pid ${child.pid ?? process.pid}\n`));

for (const stream of streams) stream.on('data', (chunk: Buffer) => held?.push(chunk) ?? append(files.spool, chunk));
if (child.stdin) pipeline(process.stdin, child.stdin, () => {});
child.on('error', (error) => {
  append(files.spool, `mio: ${messageOf(error)}\n`);
  outcome = `exit ${NOT_STARTED}`;
});
child.on('exit', (code, signal) => {
  outcome ??= signal ? `signal ${signal}` : `exit ${code}`;
  setTimeout(finish, DRAIN_MS).unref();
});
child.on('close', () => {
  isClosed = true;
  finish();
});
