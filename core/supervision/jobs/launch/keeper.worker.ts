// A job's root, run as a process of its own, for a job with a terminal and for every job on Windows. There it owns the
// command's pipes, since Git Bash's tools cannot write to an append-mode handle, and the job object of its processes.
import { appendFileSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { MAX_SOCKET_PATH_BYTES } from '../../../base/socket/address.ts';
import { messageOf } from '../../../contract/errors.ts';
import { JobObject } from '../../processes/job-object.ts';
import { type JobFiles, RELAYED, type Spec, UNREAD_SPOOL_BYTES, unreadDropRemark } from '../files.ts';
import { type Kept, type KeptEvents, NOT_STARTED } from './keeper/kept.ts';
import { runOnPipes } from './keeper/piped.ts';
import { type KeeperRequest, keeperAddress } from './keeper-link.ts';

/** How long a background child may hold the pipes open before the command's end is reported anyway. */
const DRAIN_MS = 250;

const LEFTOVERS_POLL_MS = 500;

const { takesInput, ...files }: JobFiles & { takesInput: boolean } = JSON.parse(process.argv.at(-1) ?? '');
const spec: Spec = JSON.parse(readFileSync(files.spec, 'utf8'));
const jobObject = enterJobObject();
let kept: Kept | undefined;
let held: Buffer[] | undefined;
let outcome: string | undefined;
let isReported = false;
let isClosed = false;
let leftoversPoll: NodeJS.Timeout | undefined;
let droppedBytes = 0;

function enterJobObject(): JobObject | undefined {
  const created = JobObject.create({
    platform: process.platform,
    programs: __dirname,
    mioHome: join(files.folder, '..', '..'),
  });
  if (!created?.add(process.pid)) return undefined;
  created.letChildrenHearCtrlC();
  return created;
}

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
  if (!isReported) append(files.exit, `${outcome}\n`);
  isReported = true;
  if (!isClosed) return;
  if (jobObject?.members().length) {
    clearTimeout(leftoversPoll);
    leftoversPoll = setTimeout(finish, LEFTOVERS_POLL_MS);
    return;
  }
  // Only now, since a keeper that neither answers nor has reported counts as lost.
  server.close();
  process.exit();
}

function hold(socket: Socket): void {
  held ??= [];
  kept?.pause();
  socket.once('close', () => {
    append(files.spool, Buffer.concat(held ?? []));
    held = undefined;
    kept?.resume();
    if (isClosed) finish();
    else if (outcome) setTimeout(finish, DRAIN_MS).unref();
  });
}

async function stopAll(graceMs: number): Promise<void> {
  if (graceMs > 0) await jobObject?.interrupt(graceMs);
  await jobObject?.kill();
  // A daemon that was spared may hold the pipes for good.
  setTimeout(events.closed, DRAIN_MS);
}

async function answer(line: string): Promise<string> {
  const { keys, size, view, daemons, stop }: KeeperRequest = JSON.parse(line);
  if (daemons) return JSON.stringify({ daemons: jobObject?.daemons() });
  if (stop) await stopAll(stop.graceMs);
  if (size) kept?.resize?.(size);
  if (keys) kept?.type(keys);
  return JSON.stringify({ screen: view && (await kept?.view?.(view.since, view.waitSeconds)) });
}

function serve(socket: Socket): void {
  let request = '';
  socket.on('error', () => socket.destroy());
  socket.setEncoding('utf8').on('data', (piece) => {
    request += piece;
    if (request === 'hold') hold(socket);
    if (request === 'hold' || request === 'pid') socket.write(`${process.pid}`);
    else if (request.endsWith('\n')) {
      answer(request).then(
        (reply) => socket.end(reply),
        () => socket.destroy(),
      );
    }
  });
}

/** The job's folder, unless its path is too long for a socket. */
function listeningAddress(): string {
  const address = keeperAddress(files.folder, spec.id);
  if (process.platform === 'win32') return address;
  rmSync(address, { force: true });
  if (Buffer.byteLength(address) <= MAX_SOCKET_PATH_BYTES) return address;
  const folder = mkdtempSync('/tmp/mio-keeper-');
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  return join(folder, 'keeper');
}

const events: KeptEvents = {
  started: (pid) => append(files.exit, `pid ${pid}\n${RELAYED}\n`),
  output: (chunk) => held?.push(chunk) ?? append(files.spool, chunk),
  ended(how) {
    outcome ??= how;
    setTimeout(finish, DRAIN_MS).unref();
  },
  closed() {
    isClosed = true;
    finish();
  },
};

function failToStart(error: unknown): void {
  events.started(process.pid);
  events.output(Buffer.from(`mio: ${messageOf(error)}\n`));
  events.ended(NOT_STARTED);
  events.closed();
}

async function start(): Promise<void> {
  if (takesInput) writeFileSync(files.input, address);
  kept = spec.tty
    ? await (await import('./keeper/terminal.ts')).runInTerminal(spec, files, events)
    : runOnPipes(spec, takesInput, events);
}

// A stop signals the whole tree, and the keeper has yet to record what came of it.
for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => {});
const address = listeningAddress();
const server = createServer(serve)
  .on('error', failToStart)
  .listen(address, () => start().catch(failToStart));
