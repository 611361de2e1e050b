import type { IncomingMessage, ServerResponse } from 'node:http';
import { reportFailure } from '../../base/operations/failure.ts';
import type { RuntimeContext } from '../../base/operations/service.ts';
import { prove, sameSecret } from '../../base/socket/address.ts';
import { PAGE_HEADERS, readPageFile } from '../../base/system/pages.ts';
import { type Push, UNWORDED_HEADER } from '../../contract/bridge.ts';
import type { Caller } from '../../contract/caller.ts';
import { MioError, published, type Reply } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';

export const MAX_BODY_BYTES = 4 * 1024 * 1024;
const KEEP_ALIVE_MS = 25_000;

export interface Site {
  context: RuntimeContext;
  token: string;
  caller(): Caller;
}

const isUnworded = (request: IncomingMessage) => UNWORDED_HEADER in request.headers;

function sendReply(response: ServerResponse, status: number, reply: Reply): void {
  const body = reply.ok || isUnworded(response.req) ? reply : { ...reply, error: published(reply.error) };
  response.writeHead(status, { ...PAGE_HEADERS, 'Content-Type': 'application/json' }).end(JSON.stringify(body));
}

function refuse(response: ServerResponse, status: number, { code, message, said }: MioError): void {
  response.setHeader('Connection', 'close');
  sendReply(response, status, { ok: false, error: { code, message, said } });
}

/** A foreign Host is DNS rebinding, and a foreign Origin another site's script. Any port may be an SSH tunnel's. */
function isLocal({ headers: { host = '', origin } }: IncomingMessage): boolean {
  return /^(127\.0\.0\.1|localhost):\d+$/.test(host) && (origin === undefined || origin === `http://${host}`);
}

async function readJson(request: IncomingMessage): Promise<unknown> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    if (size > MAX_BODY_BYTES)
      throw new MioError('limit_exceeded', say('The body is over {limit} bytes.', { limit: MAX_BODY_BYTES }));
    chunks.push(chunk);
  }
  try {
    return JSON.parse(Buffer.concat(chunks).toString() || '{}');
  } catch {
    throw new MioError('invalid_input', say('The body is not JSON.'));
  }
}

async function answerCall(site: Site, operation: string, request: IncomingMessage, response: ServerResponse) {
  const { mio, dispatch } = site.context;
  const gone = new AbortController();
  response.once('close', () => gone.abort());
  try {
    const input = await readJson(request);
    const unworded = isUnworded(request);
    const value = await dispatch({ operation, input, caller: site.caller(), unworded, signal: gone.signal });
    sendReply(response, 200, { ok: true, value });
  } catch (error) {
    if (!request.complete && error instanceof MioError) refuse(response, 413, error);
    else sendReply(response, 200, { ok: false, error: reportFailure(mio, error) });
  }
}

function streamPushes({ context, caller }: Site, response: ServerResponse): void {
  const push = (message: Push) => response.write(`${JSON.stringify(message)}\n`);
  response.writeHead(200, { ...PAGE_HEADERS, 'Content-Type': 'application/x-ndjson' });
  // An open page shows requests for approval, so they wait instead of being refused.
  const gone = new AbortController();
  context.dispatch({ operation: 'approvals.attend', input: {}, caller: caller(), signal: gone.signal }).catch(() => {});
  push({ type: 'connection', state: 'connected' });
  const unsubscribe = context.changes.subscribe((topics) => push({ type: 'changed', topics }));
  const timer = setInterval(() => response.write('\n'), KEEP_ALIVE_MS);
  response.once('close', () => {
    gone.abort();
    unsubscribe();
    clearInterval(timer);
  });
}

/**
 * Scripts and styles load with a cookie. Browsers send cookies to every port of a host, so the cookie is a lesser
 * secret that opens only these files; the API takes the token itself.
 */
async function servePage(site: Site, url: URL, request: IncomingMessage, response: ServerResponse): Promise<boolean> {
  const name = `mio${request.socket.localPort}`;
  const pass = prove(site.token, 'client', 'pages');
  const cookie = new RegExp(`(?:^|; )${name}=(\\w+)`).exec(request.headers.cookie ?? '')?.[1] ?? '';
  if (!sameSecret(url.searchParams.get('token') ?? '', site.token) && !sameSecret(cookie, pass)) return false;
  const file = await readPageFile(site.context.mio.machine, url.pathname);
  const headers = { ...file?.headers, 'Set-Cookie': `${name}=${pass}; HttpOnly; SameSite=Strict; Path=/` };
  response.writeHead(file ? 200 : 404, headers).end(file?.body);
  return true;
}

export async function answer(site: Site, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const url = URL.parse(request.url ?? '', 'http://127.0.0.1');
  if (!url || !isLocal(request)) return refuse(response, 403, new MioError('denied', say('Foreign Host or Origin.')));
  const noToken = new MioError(
    'denied',
    say('The token is missing or old. "mio dashboard" prints the address with it.'),
  );
  if (!url.pathname.startsWith('/api/')) {
    if (!(await servePage(site, url, request, response))) refuse(response, 401, noToken);
    return;
  }
  if (!sameSecret(request.headers.authorization ?? '', `Bearer ${site.token}`)) return refuse(response, 401, noToken);
  const operation = /^\/api\/call\/([\w.-]+)$/.exec(url.pathname)?.[1];
  if (operation && request.method === 'POST') return answerCall(site, operation, request, response);
  if (url.pathname === '/api/pushes' && request.method === 'GET') return streamPushes(site, response);
  refuse(response, 404, new MioError('not_found', say('There is no such route.')));
}
