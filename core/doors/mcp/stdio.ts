import type { Readable, Writable } from 'node:stream';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { ErrorCode, JSONRPCMessageSchema, type RequestId } from '@modelcontextprotocol/sdk/types.js';
import { readLines } from '../../base/socket/lines.ts';

export const MAX_MESSAGE_BYTES = 4 * 1024 * 1024;

const ID = /"id"\s*:\s*(-?\d+|"[^"\\]*")/.source;
// Clients put the id before `params` or after it. An `id` inside `params` is not the request's.
const LEADING_ID = new RegExp(`^\\s*\\{[^{]*?${ID}`);
const TRAILING_ID = new RegExp(`${ID}[^{}]*\\}\\s*$`);

function requestId(head: string, tail: string): string | number | undefined {
  const id = (LEADING_ID.exec(head) ?? TRAILING_ID.exec(tail))?.[1];
  return id && (id.startsWith('"') ? id.slice(1, -1) : Number(id));
}

export interface StdioTransport extends Transport {
  /** Calls `listener` once the answer to this request has been written, or could not be. */
  onAnswered(id: RequestId, listener: (isWritten: boolean) => void): void;
}

/** MCP over stdio. The SDK's own transport closes at one oversized message, and hosts do not start a server again. */
export function stdioTransport(input: Readable, output: Writable): StdioTransport {
  const listeners = new Map<unknown, (isWritten: boolean) => void>();
  const transport: StdioTransport = {
    onAnswered: (id, listener) => void listeners.set(id, listener),
    async start() {
      input.on('error', (error) => transport.onerror?.(error));
      readLines(input, { maxBytes: () => MAX_MESSAGE_BYTES, onLine, onSkipped });
    },
    async send(message) {
      const error = await new Promise((done) => output.write(`${JSON.stringify(message)}\n`, done));
      if (!('result' in message)) return;
      listeners.get(message.id)?.(!error);
      listeners.delete(message.id);
    },
    async close() {
      input.destroy();
      transport.onclose?.();
    },
  };

  function onLine(text: string): void {
    try {
      if (text.trim()) transport.onmessage?.(JSONRPCMessageSchema.parse(JSON.parse(text)));
    } catch (cause) {
      transport.onerror?.(new Error('The line is not a JSON-RPC message.', { cause }));
    }
  }

  function onSkipped(head: string, tail: string): void {
    const message = `The message is over ${MAX_MESSAGE_BYTES / 2 ** 20} MB. Send less at once.`;
    const id = requestId(head, tail);
    if (id === undefined) transport.onerror?.(new Error(message));
    else void transport.send({ jsonrpc: '2.0', id, error: { code: ErrorCode.InvalidRequest, message } });
  }

  return transport;
}
