import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { z } from 'zod';
import { reportFailure } from '../../base/operations/failure.ts';
import type { RuntimeContext } from '../../base/operations/service.ts';
import { claimEndpoint, prove, releaseEndpoint, sameSecret } from '../../base/socket/address.ts';
import { MAX_FRAME_BYTES, readFrames, sendFrame, tooLong } from '../../base/socket/frames.ts';
import { currentBuild } from '../../base/socket/launch.ts';
import { type Caller, callerSchema } from '../../contract/caller.ts';
import { MioError, type Reply } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';
import { isOperationName, operations } from '../../contract/operations.ts';

const HANDSHAKE_BYTES = 1024;
const HANDSHAKE_TIMEOUT_MS = 15_000;

const clientFrame = z.discriminatedUnion('type', [
  z.object({ type: z.literal('hello'), challenge: z.string() }),
  z.object({ type: z.literal('proof'), proof: z.string() }),
  z.object({
    type: z.literal('call'),
    id: z.number(),
    /** The version of the database that the client knows. */
    schema: z.number().default(1),
    operation: z.string(),
    input: z.unknown().optional(),
    caller: callerSchema(),
    unworded: z.boolean().optional(),
  }),
  z.object({ type: z.literal('cancel'), id: z.number() }),
  z.object({ type: z.enum(['subscribe', 'retire']) }),
]);
type CallFrame = Extract<z.output<typeof clientFrame>, { type: 'call' }>;

export interface ServerHooks {
  meet(caller: Caller): void;
  retire(): void;
}

export interface SocketServer {
  /** Takes no more connections. Open ones end with the process, so their end tells clients that it has gone. */
  close(removeEndpoint: boolean): void;
}

const runsCommand = (name: string) => isOperationName(name) && operations[name].effect === 'command';

export async function listen(context: RuntimeContext, hooks: ServerHooks): Promise<SocketServer> {
  const { mio, changes, dispatch } = context;
  const endpoint = claimEndpoint(mio.machine);
  const build = currentBuild(mio.machine);

  function serve(socket: Socket): void {
    const challenge = randomBytes(16).toString('hex');
    const calls = new Map<number, AbortController>();
    let trusted = false;
    let met = false;
    let unsubscribe: (() => void) | undefined;

    async function answer({ id, schema, operation, input, caller, unworded }: CallFrame): Promise<void> {
      const controller = new AbortController();
      calls.set(id, controller);
      let reply: Reply;
      try {
        // A client that can no longer write would fail as it waits, and so report as not run a command that ran.
        if (runsCommand(operation)) mio.store.checkWriter(schema);
        if (!met) hooks.meet(caller);
        met = true;
        const value = await dispatch({
          operation,
          input,
          caller,
          unworded,
          signal: controller.signal,
          progress: (progress) => sendFrame(socket, { type: 'progress', id, progress }),
        });
        reply = { ok: true, value };
      } catch (error) {
        reply = { ok: false, error: reportFailure(mio, error) };
      }
      calls.delete(id);
      if (!sendFrame(socket, { type: 'reply', id, reply }))
        sendFrame(socket, { type: 'reply', id, reply: tooLong('result') });
    }

    socket.setTimeout(HANDSHAKE_TIMEOUT_MS, () => socket.destroy());
    socket.on('error', () => socket.destroy());
    socket.on('close', () => {
      unsubscribe?.();
      for (const controller of calls.values()) controller.abort();
    });
    readFrames(
      socket,
      () => (trusted ? MAX_FRAME_BYTES : HANDSHAKE_BYTES),
      (data) => {
        const frame = clientFrame.parse(data);
        if (frame.type === 'hello') {
          const proof = prove(endpoint.secret, 'runtime', frame.challenge);
          sendFrame(socket, { type: 'welcome', proof, challenge, pid: process.pid, ...build });
        } else if (frame.type === 'proof' && sameSecret(frame.proof, prove(endpoint.secret, 'client', challenge))) {
          trusted = true;
          socket.setTimeout(0);
        } else if (!trusted) throw new MioError('denied', say('The client did not prove the secret.'));
        else if (frame.type === 'call') void answer(frame);
        else if (frame.type === 'cancel') calls.get(frame.id)?.abort();
        else if (frame.type === 'retire') hooks.retire();
        else unsubscribe ??= changes.subscribe((topics) => sendFrame(socket, { type: 'changed', topics }));
      },
    );
  }

  const server = createServer(serve);
  await once(server.listen(endpoint.address), 'listening');
  return {
    close(removeEndpoint) {
      if (!removeEndpoint) return void server.removeAllListeners('connection');
      server.close();
      releaseEndpoint(mio.machine, endpoint);
    },
  };
}
