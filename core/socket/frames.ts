import type { Socket } from 'node:net';
import type { Reply } from '../contract/errors.ts';
import type { Topic } from '../contract/topics.ts';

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
  | { type: 'call'; id: number; operation: string; input?: unknown; caller: unknown }
  | { type: 'cancel'; id: number }
  | { type: 'subscribe' }
  | { type: 'retire' };

export type RuntimeFrame =
  | ({ type: 'welcome'; proof: string; challenge: string; pid: number } & Build)
  | { type: 'reply'; id: number; reply: Reply }
  | { type: 'progress'; id: number; progress: { message: string; done?: number; total?: number } }
  | { type: 'changed'; topics: Topic[] };

export function sendFrame(socket: Socket, frame: ClientFrame | RuntimeFrame): void {
  if (socket.writable) socket.write(`${JSON.stringify(frame)}\n`);
}

/** Ends the connection at a frame that is too long, is not JSON, or makes `onFrame` throw. */
export function readFrames(socket: Socket, maxBytes: () => number, onFrame: (frame: unknown) => void): void {
  let pieces: Buffer[] = [];
  let size = 0;
  socket.on('data', (chunk: Buffer) => {
    try {
      for (let start = 0; start < chunk.length && !socket.destroyed; ) {
        const newline = chunk.indexOf(0x0a, start);
        const piece = chunk.subarray(start, newline < 0 ? undefined : newline);
        size += piece.length;
        if (size > maxBytes()) throw new Error('The frame is too long.');
        pieces.push(piece);
        if (newline < 0) return;
        const text = Buffer.concat(pieces).toString();
        pieces = [];
        size = 0;
        start = newline + 1;
        onFrame(JSON.parse(text));
      }
    } catch {
      socket.destroy();
    }
  });
}
