import { invoker } from '../../../base/operations/request.ts';
import type { Input } from '../../../contract/operations.ts';
import type { Cli } from '../cli.ts';

/** Ctrl-], as in telnet. Ctrl-C belongs to the job. */
const DETACH_KEY = '\x1d';
const WAIT_SECONDS = 20;

const CLEAR = '\x1b[H\x1b[2J';

/** Undoes what a program may have left on: colours, a hidden cursor, the mouse, and its modes for keys and pasting. */
const RESET_MODES = '\x1b[0m\x1b[?25h\x1b[?1;1000;1002;1003;1004;1006;2004l\x1b>';
const ALTERNATE_SCREEN = { on: '\x1b[?1049h', off: '\x1b[?1049l' };

/**
 * Joins this terminal to a job's, until the job ends or the person detaches. With `fromStart` it goes on from the
 * cursor, as a command typed here would. `missed` means that the job's terminal had closed already.
 */
export async function attach(cli: Cli, id: string, fromStart: boolean): Promise<'detached' | 'ended' | 'missed'> {
  const { stdin, stdout } = process;
  const leave = new AbortController();
  const invoke = invoker(cli.dispatch, {
    caller: cli.caller,
    signal: AbortSignal.any([leave.signal, cli.interrupted]),
  });
  const size = () => (stdout.columns > 1 && stdout.rows > 0 ? { cols: stdout.columns, rows: stdout.rows } : undefined);
  let sending: Promise<unknown> = cli.invoke('terminals.control', { id, size: size() });
  await sending;

  /** One at a time, so that keys keep their order. */
  function send(request: Omit<Input<'terminals.control'>, 'id'>): void {
    sending = sending.then(() => cli.invoke('terminals.control', { id, ...request })).catch(() => leave.abort());
  }
  function onKeys(typed: string): void {
    const [keys, ...afterDetach] = typed.split(DETACH_KEY);
    if (keys) send({ keys });
    if (afterDetach.length > 0) leave.abort();
  }
  const onResize = () => send({ size: size() });
  const isLeaving = () => leave.signal.aborted || cli.interrupted.aborted;

  stdin.setRawMode(true).setEncoding('utf8').on('data', onKeys);
  stdout.on('resize', onResize);
  let since = fromStart ? 0 : undefined;
  let isAlternate = false;
  try {
    for (;;) {
      const update = await invoke('terminals.view', { id, since, waitSeconds: WAIT_SECONDS });
      if (isLeaving()) return 'detached';
      const { data } = update;
      stdout.write(update.isWhole ? CLEAR + data : data);
      const [on, off] = [data.lastIndexOf(ALTERNATE_SCREEN.on), data.lastIndexOf(ALTERNATE_SCREEN.off)];
      if (on !== off) isAlternate = on > off;
      if (!update.live) return since || data ? 'ended' : 'missed';
      since = update.next;
    }
  } catch (error) {
    if (isLeaving()) return 'detached';
    throw error;
  } finally {
    stdout.off('resize', onResize).write(RESET_MODES + (isAlternate ? ALTERNATE_SCREEN.off : ''));
    stdin.off('data', onKeys).setRawMode(false).pause();
    await sending;
  }
}
