import { parentPort } from 'node:worker_threads';
import type { MatchRequest } from './matcher.ts';
import { scan } from './scan.ts';

parentPort?.on('message', ({ pattern, text, options }: MatchRequest) => {
  const raw = typeof text === 'string' ? text : Buffer.from(text.buffer, text.byteOffset, text.length);
  parentPort?.postMessage(scan(pattern, raw, options));
});
parentPort?.postMessage('ready');
