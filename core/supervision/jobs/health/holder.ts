// Who holds a port that a job wants. It only looks: the holder is never signalled.
import { readdirSync } from 'node:fs';
import { basename } from 'node:path';
import type { Mio } from '../../../base/store/mio.ts';
import type { Machine } from '../../../base/system/machine.ts';
import { readProc } from '../../../base/system/namespaces.ts';
import { MioError } from '../../../contract/errors.ts';
import { type Message, say } from '../../../contract/message.ts';
import { runTool } from '../../processes/table.ts';
import type { Spec } from '../files.ts';
import type { ProcessControl } from '../launch/control.ts';
import { type Listener, lsofListeners, netstatListeners, procListeners } from '../launch/ports.ts';
import { type JobRow, LIVE } from '../rows.ts';
import { isListening, portOfUrl } from './probes.ts';

const IN_USE =
  /EADDRINUSE|address (?:already )?in use|port\b.{0,20}\b(?:already (?:in use|allocated)|in use)|only one usage of each socket/i;

/** After a host, as in `:::3000` and `('::', 8000)`, or after the word. A time of day has no host before it. */
const PORT = /(?:(?:\d+\.\d+|localhost|[:\]*\s]):|\bport:? |', )(\d{2,5})\b/i;

type Wanting = Pick<Spec, 'ready'> & { stack?: { port?: number | undefined } | undefined };

/** The port that a job is expected to listen on. */
function wantedPort({ stack, ready }: Wanting): number | undefined {
  return stack?.port ?? ready?.port ?? (ready?.url ? portOfUrl(new URL(ready.url)) : undefined);
}

async function allListeners({ platform, env }: Machine): Promise<Listener[]> {
  if (platform === 'win32') return netstatListeners(env, runTool);
  if (platform !== 'linux') return lsofListeners(runTool);
  return procListeners(readdirSync('/proc').map(Number).filter(Number.isInteger));
}

async function programOf({ platform }: Machine, pid: number): Promise<string> {
  if (platform === 'win32') return '';
  const [program = ''] =
    platform === 'linux'
      ? readProc(`${pid}/cmdline`).split(/[\0 ]/)
      : [await runTool('/bin/ps', ['-p', `${pid}`, '-o', 'comm='])];
  return basename(program.trim());
}

async function holderOf({ store, machine }: Mio, control: ProcessControl, port: number): Promise<Message | undefined> {
  const rows = store.all<JobRow>(`SELECT * FROM jobs WHERE ${LIVE}`);
  const ports = await control.ports(rows.map(({ id, root_pid, identity }) => ({ tag: id, pid: root_pid, identity })));
  const job = rows.find((_, index) => ports[index]?.includes(port));
  if (job) return say('the job "{name}" ({id}) in {cwd}', { name: job.name, id: job.id, cwd: job.cwd });
  const pid = (await allListeners(machine)).find((listener) => listener.port === port)?.pid;
  if (pid === undefined) return undefined;
  const program = await programOf(machine, pid);
  return program ? say('{program} (pid {pid})', { program, pid }) : say('the process with pid {pid}', { pid });
}

/** A sentence that names the port's holder, if it has one. */
async function describeHolder(mio: Mio, control: ProcessControl, port: number): Promise<Message | undefined> {
  if (!(await isListening(port))) return undefined;
  const holder = await holderOf(mio, control, port).catch(() => undefined);
  return say('Port {port} is held by {holder}.', {
    port,
    holder: holder ?? say("another user's process or a container"),
  });
}

/** For a job whose last lines say that its address was in use. Python and Rust do not say which that was. */
export async function explainBusyPort(
  mio: Mio,
  control: ProcessControl,
  spec: Spec,
  tail: string[],
): Promise<Message | undefined> {
  const complaints = tail.filter((line) => IN_USE.test(line));
  if (complaints.length === 0) return undefined;
  const named = complaints.map((line) => Number(PORT.exec(line)?.[1]));
  const typed = (spec.command ?? spec.argv?.join(' ') ?? '').match(/\b\d{4,5}\b/g)?.map(Number) ?? [];
  const candidates = [...named.toReversed(), wantedPort(spec) ?? 0, ...typed.slice(0, 5), Number(spec.env.PORT)];
  for (const port of new Set(candidates.filter((number) => number > 0 && number < 65_536))) {
    const holder = await describeHolder(mio, control, port);
    if (holder) return holder;
  }
  return undefined;
}

/** Otherwise the holder would answer the job's check, and the job pass for ready while it fails. */
export async function refuseBusyPort(mio: Mio, control: ProcessControl, name: string, job: Wanting): Promise<void> {
  const port = wantedPort(job);
  const holder = port === undefined ? undefined : await describeHolder(mio, control, port);
  if (holder)
    throw new MioError(
      'conflict',
      say('{name} cannot start. {holder} Stop that, or use another port.', { name, holder }),
    );
}
