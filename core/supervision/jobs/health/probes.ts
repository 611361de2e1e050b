import { once } from 'node:events';
import { connect } from 'node:net';
import { codeOf, reasonOf } from '../../../contract/errors.ts';
import { type Message, say } from '../../../contract/message.ts';

/** A server on "localhost" may listen on either: Vite takes whichever the system names first. */
const LOOPBACKS = ['127.0.0.1', '::1'];

export type Target = { port: number } | { url: string };

async function accepts(host: string, port: number, signal: AbortSignal): Promise<void> {
  const socket = connect({ host, port }).on('error', () => {});
  try {
    await once(socket, 'connect', { signal });
  } finally {
    socket.destroy();
  }
}

export function isListening(port: number, signal = AbortSignal.timeout(2000)): Promise<boolean> {
  return Promise.any(LOOPBACKS.map((host) => accepts(host, port, signal))).then(
    () => true,
    () => false,
  );
}

export const portOfUrl = (url: URL): number => Number(url.port || (url.protocol === 'https:' ? 443 : 80));

async function statusAt(host: string, url: URL, signal: AbortSignal): Promise<number> {
  const { get } = url.protocol === 'https:' ? await import('node:https') : await import('node:http');
  const headers = { host: url.host, accept: '*/*', 'user-agent': 'mio-health' };
  return new Promise((resolve, reject) => {
    // Development servers sign their own certificates, and the request never leaves this machine.
    const options = { hostname: host, headers, signal, agent: false, rejectUnauthorized: false };
    get(url, options, (response) => {
      resolve(response.statusCode ?? 0);
      response.destroy();
    }).on('error', reject);
  });
}

async function urlProblem(url: URL, signal: AbortSignal): Promise<Message | undefined> {
  for (const host of url.hostname.startsWith('127.') ? [url.hostname] : LOOPBACKS) {
    try {
      const status = await statusAt(host, url, signal);
      return status < 400 ? undefined : say('{url} answers with status {status}', { url: url.href, status });
    } catch (error) {
      if (signal.aborted) return say('{url} does not answer in time', { url: url.href });
      const isAbsent = ['ECONNREFUSED', 'EADDRNOTAVAIL', 'ENETUNREACH', 'EAFNOSUPPORT'].includes(codeOf(error) ?? '');
      if (!isAbsent) return say('{url} fails: {reason}', { url: url.href, reason: reasonOf(error) });
    }
  }
  return say('nothing listens at {url}', { url: url.href });
}

/** What is wrong with the target, if anything. */
export async function probe(target: Target, signal: AbortSignal): Promise<Message | undefined> {
  if ('url' in target) return urlProblem(new URL(target.url), signal);
  return (await isListening(target.port, signal))
    ? undefined
    : say('nothing listens on port {port}', { port: target.port });
}
