import type { Socket } from 'node:net';
import { failure, type Reply } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';
import type { Topic } from '../../contract/topics.ts';
import { readLines } from './lines.ts';

export const MAX_FRAME_BYTES = 32 * 1024 * 1024;

/** Tells two builds apart. `builtAt` orders builds of the same version. */
export interface Build {
  version: string;
  builtAt: number;
}

/** One JSON object a line. The handshake and `retire` never change, since any release must replace any older one. */
export type ClientFrame =
  | { type: 'hello'; challenge: string }
  | { type: 'proof'; proof: string }
  | {
      type: 'call';
      id: number;
      schema: number;
      operation: string;
      input?: unknown;
      caller: unknown;
      unworded?: boolean | undefined;
    }
  | { type: 'cancel'; id: number }
  | { type: 'subscribe' }
  | { type: 'retire' };

export type RuntimeFrame =
  | ({ type: 'welcome'; proof: string; challenge: string; pid: number } & Build)
  | { type: 'reply'; id: number; reply: Reply }
  | { type: 'progress'; id: number; progress: { message: string; done?: number; total?: number } }
  | { type: 'changed'; topics: Topic[] };

/** False when the frame is too long to send. */
export function sendFrame(socket: Socket, frame: ClientFrame | RuntimeFrame): boolean {
  const text = JSON.stringify(frame);
  if (Buffer.byteLength(text) > MAX_FRAME_BYTES) return false;
  if (socket.writable) socket.write(`${text}\n`);
  return true;
}

export function tooLong(what: 'request' | 'result'): Reply {
  const limit = MAX_FRAME_BYTES / 2 ** 20;
  const said =
    what === 'request'
      ? say('The request is over {limit} MB. Send less at once.', { limit })
      : say('The result is over {limit} MB. Ask for less at once.', { limit });
  return { ok: false, error: failure('limit_exceeded', said) };
}

/**
 * Ends the connection at a frame that is too long, is not JSON, or makes `onFrame` throw. Mio sends no such frame,
 * so whoever does is not owed an answer.
 */
export function readFrames(socket: Socket, maxBytes: () => number, onFrame: (frame: unknown) => void): void {
  readLines(socket, {
    maxBytes,
    onOverflow: () => socket.destroy(),
    onLine(text) {
      try {
        onFrame(JSON.parse(text));
      } catch {
        socket.destroy();
      }
    },
  });
}
