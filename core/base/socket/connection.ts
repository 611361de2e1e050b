import { randomBytes } from 'node:crypto';
import { createConnection, type Socket } from 'node:net';
import { codeOf, failure, type Reply, unwrap } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';
import type { Topic } from '../../contract/topics.ts';
import type { Request } from '../operations/request.ts';
import { MIGRATIONS } from '../store/migrations/index.ts';
import type { Machine } from '../system/machine.ts';
import type { Whereabouts } from '../system/namespaces.ts';
import { prove, readEndpoint, sameSecret } from './address.ts';
import { type Build, MAX_FRAME_BYTES, type RuntimeFrame, readFrames, sendFrame, tooLong } from './frames.ts';
import { FrozenRuntime } from './frozen.ts';

const HANDSHAKE_TIMEOUT_MS = 15_000;

const LOST: Reply = {
  ok: false,
  error: failure('runtime_unavailable', say("Mio's runtime stopped during the call. Jobs keep running; try again.")),
};

export class RuntimeConnection {
  readonly pid: number;
  readonly build: Build;
  readonly whereabouts: Whereabouts | undefined;
  /** Resolves when the connection ends, for whatever reason. */
  readonly closed: Promise<void>;
  readonly #socket: Socket;
  readonly #pending = new Map<number, { settle(reply: Reply): void; progress: Request['progress'] }>();
  #onChange: ((topics: Topic[]) => void) | undefined;
  #lastId = 0;

  constructor(socket: Socket, pid: number, build: Build, whereabouts?: Whereabouts) {
    this.whereabouts = whereabouts;
    this.#socket = socket;
    this.pid = pid;
    this.build = build;
    this.closed = new Promise((resolve) => {
      socket.once('close', () => {
        for (const { settle } of this.#pending.values()) settle(LOST);
        resolve();
      });
    });
  }

  async call({ operation, input, caller, unworded, signal, progress }: Request): Promise<unknown> {
    signal?.throwIfAborted();
    if (!this.#socket.writable) return unwrap(LOST);
    const id = ++this.#lastId;
    const cancel = () => sendFrame(this.#socket, { type: 'cancel', id });
    signal?.addEventListener('abort', cancel);
    try {
      const reply = new Promise<Reply>((settle) => this.#pending.set(id, { settle, progress }));
      const sent = sendFrame(this.#socket, {
        type: 'call',
        id,
        schema: MIGRATIONS.length,
        operation,
        input,
        caller,
        unworded,
      });
      return unwrap(sent ? await reply : tooLong('request'));
    } finally {
      this.#pending.delete(id);
      signal?.removeEventListener('abort', cancel);
    }
  }

  subscribe(listener: (topics: Topic[]) => void): void {
    this.#onChange = listener;
    sendFrame(this.#socket, { type: 'subscribe' });
  }

  /** Asks the runtime to make way for another. */
  retire(): Promise<void> {
    sendFrame(this.#socket, { type: 'retire' });
    return this.closed;
  }

  close(): void {
    this.#socket.destroy();
  }

  receive(frame: RuntimeFrame): void {
    if (frame.type === 'reply') this.#pending.get(frame.id)?.settle(frame.reply);
    else if (frame.type === 'progress') this.#pending.get(frame.id)?.progress?.(frame.progress);
    else if (frame.type === 'changed') this.#onChange?.(frame.topics);
  }
}

/** Undefined when no runtime is running. Never starts one. */
export function connectToRuntime(
  machine: Machine,
  patienceMs = HANDSHAKE_TIMEOUT_MS,
): Promise<RuntimeConnection | undefined> {
  const endpoint = readEndpoint(machine);
  if (!endpoint) return Promise.resolve(undefined);
  return new Promise((resolve, reject) => {
    const challenge = randomBytes(16).toString('hex');
    const socket = createConnection(endpoint.address, () => sendFrame(socket, { type: 'hello', challenge }));
    let connection: RuntimeConnection | undefined;
    socket.setTimeout(patienceMs, () => {
      reject(new FrozenRuntime(machine, endpoint));
      socket.destroy();
    });
    socket.on('error', (error) => {
      // So many have knocked in vain that the socket's queue is full.
      if (codeOf(error) === 'EAGAIN') reject(new FrozenRuntime(machine, endpoint));
      socket.destroy();
    });
    socket.on('close', () => resolve(undefined));
    readFrames(
      socket,
      () => MAX_FRAME_BYTES,
      (data) => {
        // The peer is Mio's own runtime once it has proved the secret, and nothing else is acted on before.
        const frame = data as RuntimeFrame;
        if (connection) return connection.receive(frame);
        if (frame.type !== 'welcome' || !sameSecret(frame.proof, prove(endpoint.secret, 'runtime', challenge))) {
          throw new Error('The runtime did not prove the secret.');
        }
        socket.setTimeout(0);
        sendFrame(socket, { type: 'proof', proof: prove(endpoint.secret, 'client', frame.challenge) });
        const build = { version: frame.version, builtAt: frame.builtAt };
        connection = new RuntimeConnection(socket, frame.pid, build, endpoint.owner);
        resolve(connection);
      },
    );
  });
}
