// A session's inbox: a local socket, through which Qwen Code lets the processes that it started begin a turn.
import { connect, createServer } from 'node:net';
import { createInterface } from 'node:readline';
import { parsePayload, textOf } from '../../hooks/payload.ts';
import type { SendWake, Waiting } from '../../hooks/protocol.ts';

const PATIENCE_MS = 20_000;

/** No hook announces such a turn, so only the receipt tells. It comes to a socket of the sender's. */
const send: SendWake = async (env, { id, sessionId, text }) => {
  const path = env.QWEN_CODE_MESSAGING_SOCKET ?? '';
  const from = path.replace(/[^/]*$/, `${process.pid}.sock`);
  const frames = [
    { type: 'auth', token: env.QWEN_CODE_MESSAGING_TOKEN },
    {
      type: 'user',
      msgId: id,
      from,
      fromName: 'Mio',
      toSessionId: sessionId,
      message: { role: 'user', content: text },
    },
  ];
  const { promise: receipt, resolve, reject } = Promise.withResolvers<string | undefined>();
  const timer = setTimeout(resolve, PATIENCE_MS);
  function hear(line: string): void {
    const { origMsgId, status } = parsePayload(line);
    if (origMsgId === id) resolve(textOf(status));
  }
  const server = createServer((input) => createInterface({ input }).on('line', hear).on('error', reject));
  server.on('error', reject).listen(from, () => {
    const lines = frames.map((frame) => `${JSON.stringify({ msgV: 1, ...frame })}\n`);
    connect(path).on('error', reject).resume().end(lines.join(''));
  });
  try {
    return (await receipt) === 'delivered';
  } finally {
    clearTimeout(timer);
    server.close();
  }
};

export const waiting: Waiting = {
  // Neither is set while messaging is switched off, nor by earlier versions.
  promptSource: (env) => (env.QWEN_CODE_MESSAGING_SOCKET && env.QWEN_CODE_MESSAGING_TOKEN ? 'terminal' : undefined),
  send,
};
