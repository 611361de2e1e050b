import { parentPort } from 'node:worker_threads';
import type { MatchRequest } from './matcher.ts';
import { scan } from './scan.ts';

parentPort?.on('message', ({ pattern, text, options }: MatchRequest) => {
  const decoded = typeof text === 'string' ? text : Buffer.from(text.buffer, text.byteOffset, text.length).toString();
  parentPort?.postMessage(scan(pattern, decoded, options));
});
parentPort?.postMessage('ready');
