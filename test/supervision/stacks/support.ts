import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { invoker } from '../../../core/base/operations/request.ts';
import { startChangeFeed } from '../../../core/base/store/changes.ts';
import { worded } from '../../../core/contract/message.ts';
import { createDispatcher } from '../../../core/doors/dispatch/dispatcher.ts';
import { localHandlers } from '../../../core/doors/dispatch/local-handlers.ts';
import { selectEvents } from '../../../core/supervision/events/rows.ts';
import { startJobsAndStacks } from '../../../core/supervision/stacks/service.ts';
import { sandbox } from '../../support/sandbox.ts';

export const PERSON = { terminal: true };
export const AGENT = { door: 'mcp', host: 'codex', sessionId: 's1' };

/** Answers with its variables, and with 503 while the file `sick` is there. */
export const SERVER = `require('http').createServer((_, response) => {
  response.statusCode = require('fs').existsSync('sick') ? 503 : 200;
  response.end(JSON.stringify(process.env));
}).listen(process.env.PORT, '127.0.0.1', () => console.log('listening'));`;

export const variablesAt = async (url) => (await fetch(url.replace('localhost', '127.0.0.1'))).json();

export async function listener() {
  const server = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return { port: server.address().port, close: () => once(server.close(), 'close') };
}

export async function unusedPort() {
  const { port, close } = await listener();
  await close();
  return port;
}

/** A project with these files, and the runtime's part for jobs and stacks inside this process. */
export function stackBox(files = {}) {
  const box = sandbox();
  const write = (name, text) => box.write(join(box.project, name), text);
  for (const [name, text] of Object.entries({ 'server.cjs': SERVER, ...files })) write(name, text);
  const changes = startChangeFeed(box.mio.store, box.mio.log);
  const dispatch = (request) => createDispatcher(box.mio, { ...localHandlers, ...service.handlers })(request);
  const newService = () => startJobsAndStacks({ mio: box.mio, changes, dispatch });
  let service = newService();
  function startRuntime() {
    service = newService();
  }
  const invoke = (name, input = {}, caller = {}, signal = undefined) =>
    invoker(dispatch, { caller: { door: 'cli', cwd: box.project, env: box.env, ...caller }, signal })(name, input);
  box.onDispose(async () => {
    await invoke('jobs.stopAll', { all: true });
    changes.dispose();
    await service.dispose();
  });
  return {
    ...box,
    invoke,
    write,
    startRuntime,
    stopRuntime: () => service.dispose(),
    up: (names = [], caller = {}) => invoke('stacks.up', { names }, caller),
    has: (name) => existsSync(join(box.project, name)),
    read: (name) => readFileSync(join(box.project, name), 'utf8'),
    events: (id) => worded(selectEvents(box.mio.store, 'source_id = @id ORDER BY id', { id })),
    episodes: async () => (await invoke('episodes.list', { states: ['open'] })).episodes,
    stack: async () => (await invoke('stacks.list')).stacks[0],
  };
}
