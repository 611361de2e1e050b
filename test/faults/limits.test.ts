import { once } from 'node:events';
import { createConnection } from 'node:net';
import { createInterface } from 'node:readline';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { MAX_NESTING, MAX_VALUES } from '../../core/base/operations/validate.ts';
import { readEndpoint } from '../../core/base/socket/address.ts';
import { MAX_FRAME_BYTES } from '../../core/base/socket/frames.ts';
import { MAX_BODY_BYTES } from '../../core/doors/dashboard/http.ts';
import { MAX_MESSAGE_BYTES } from '../../core/doors/mcp/stdio.ts';
import { createSandbox } from '../support/sandbox.ts';
import { dashboardOf, startRuntime } from './support.ts';

/** A process that keeps or multiplies an oversized input dies of this. */
const CAP = '--max-old-space-size=160';
const capped = { env: { NODE_OPTIONS: CAP } };

const refusal = (code, pattern) => ({ code, message: expect.stringMatching(pattern) });
const nested = (depth) => `${'{"a":'.repeat(depth)}1${'}'.repeat(depth)}`;

const box = createSandbox();
const doors = {};
beforeAll(async () => {
  doors.runtime = await startRuntime(box, [CAP]);
  doors.sidecar = await box.mcp(capped);
  doors.dashboard = await dashboardOf(box);
});
afterAll(box.dispose);

async function overSocket(operation, input) {
  return doors.runtime.invoke(operation, input).catch(({ code, message }) => ({ code, message }));
}

test.each([
  ['memory_record', 'content'],
  ['memory_query', 'query'],
])('%s takes 100,000 characters of %s, and no more', async (tool, field) => {
  const { call } = doors.sidecar;
  expect((await call(tool, { [field]: '商品 '.repeat(33_333) })).error).toBeUndefined();
  const { error } = await call(tool, { [field]: 'x'.repeat(100_001) });
  expect(error).toEqual(refusal('invalid_input', new RegExp(`^${field}: .*100,000`)));
});

test.each([
  ['jobs.send', { id: 'job_1', text: 'x'.repeat(100_001) }, /^text: .*100,000/],
  ['memory.search', { query: 'x', also: Array(9).fill('x') }, /^also: .*8/],
  ['memory.search', { query: 'x', also: ['x'.repeat(2001)] }, /^also.0: .*2,000/],
  ['learn.submit', { batch: 'a-b', rules: Array(201).fill({ text: 'x', quotes: [] }) }, /^rules: .*200/],
  ['learn.submit', { batch: 'a-b', rules: [{ text: 'x'.repeat(1001), quotes: [] }] }, /^rules.0.text: .*1,000/],
])('%s names the limit that it refuses by (%#)', async (operation, input, message) => {
  expect(await overSocket(operation, input)).toEqual(refusal('invalid_input', message));
});

test('nesting is refused before anything walks it, at every door', async () => {
  const tooDeep = refusal('limit_exceeded', /nested more than 100 levels/);
  const trace = (depth) => `{"trace_id":"t","event_type":"note","project":"shop-api","payload":${nested(depth)}}`;
  expect((await doors.dashboard.call('traces.ingest', trace(MAX_NESTING - 1))).error).toBeUndefined();
  expect((await doors.dashboard.call('traces.ingest', trace(200_000))).error).toEqual(tooDeep);
  expect(await overSocket('traces.ingest', JSON.parse(trace(MAX_NESTING)))).toEqual(tooDeep);
  expect((await doors.sidecar.call('mio.observer.ingest', JSON.parse(trace(1000)))).error).toEqual(tooDeep);

  const note = (id, extra) => ({
    table: 'notes',
    row: { id, kind: 'note', content: id, created_at: 1, updated_at: 1, extra },
  });
  const lines = [{ mio: 'export', format: 1 }, note('mem_deep', nested(200_000)), note('mem_flat', nested(3))];
  const file = box.write('deep.jsonl', lines.map((line) => JSON.stringify(line)).join('\n'));
  expect(await box.json(['import', file], capped)).toMatchObject({
    imported: 1,
    problems: [{ line: 2, message: tooDeep.message }],
  });
});

test('a flood of wrong values gets one short answer', async () => {
  const { call } = doors.sidecar;
  const flood = await call('memory_record', { content: 'x', tags: Array(1_500_000).fill(0) });
  expect(flood.error).toEqual(refusal('limit_exceeded', /over 100,000 values/));
  const keys = Object.fromEntries(Array.from({ length: MAX_VALUES - 10 }, (_, n) => [`key${n}`, 0]));
  expect((await call('memory_record', { content: 'x', ...keys })).error.message.length).toBeLessThanOrEqual(4000);
  const tags = Array(MAX_VALUES - 10).fill(0);
  expect((await call('memory_record', { content: 'x', tags })).error.code).toBe('invalid_input');
});

test('an oversized MCP message is answered by its id, wherever that stands, and the next call works', async () => {
  const sidecar = box.start(['mcp'], capped);
  const replies = createInterface(sidecar.stdout)[Symbol.asyncIterator]();
  const ask = async (message) => {
    sidecar.stdin.write(`${JSON.stringify(message)}\n`);
    return JSON.parse((await replies.next()).value);
  };
  const request = (bytes) => ({
    jsonrpc: '2.0',
    method: 'tools/call',
    params: { name: 'memory_get', id: 1, arguments: { text: 'x'.repeat(bytes), id: 2 } },
  });
  const error = refusal(-32600, /over 4 MB/);
  expect(await ask({ id: 'first', ...request(MAX_MESSAGE_BYTES) })).toEqual({ jsonrpc: '2.0', id: 'first', error });
  expect(await ask({ ...request(16 * MAX_MESSAGE_BYTES), id: 7 })).toEqual({ jsonrpc: '2.0', id: 7, error });
  expect(await ask({ jsonrpc: '2.0', id: 8, method: 'ping' })).toMatchObject({ id: 8, result: {} });
});

test('an oversized request on the socket is refused by name, and the connection lives on', async () => {
  const text = 'x'.repeat(MAX_FRAME_BYTES);
  expect(await overSocket('patterns.try', { pattern: 'x', text })).toEqual(
    refusal('limit_exceeded', /request is over 32 MB/),
  );
  expect((await overSocket('runtime.info')).pid).toBe(doors.runtime.child.pid);
});

test('so is an oversized result', async () => {
  const { store } = box.mio;
  const sql = "INSERT INTO notes (id, kind, created_at, updated_at, content) VALUES ('mem_huge', 'note', 0, 0, ?)";
  store.write('memory', () => store.run(sql, '\n'.repeat(MAX_FRAME_BYTES / 2)));
  expect(await overSocket('memory.get', { id: 'mem_huge' })).toEqual(refusal('limit_exceeded', /result is over 32 MB/));
  store.write('memory', () => store.run("DELETE FROM notes WHERE id = 'mem_huge'"));
});

test('a client that has not proved the secret is dropped at its first long line', async () => {
  const socket = createConnection(readEndpoint(box.machine).address).resume();
  socket.write('x'.repeat(2000));
  await once(socket, 'close');
  expect((await overSocket('runtime.info')).pid).toBe(doors.runtime.child.pid);
});

test('an HTTP body is refused over its limit, and the worst one within it harms nothing', async () => {
  const { call } = doors.dashboard;
  expect((await call('memory.record', ' '.repeat(MAX_BODY_BYTES + 1))).error.code).toBe('limit_exceeded');
  const objects = `[${'{},'.repeat(MAX_BODY_BYTES / 3 - 2)}{}]`;
  expect((await call('memory.record', objects)).error.code).toBe('limit_exceeded');
});

test.each([
  ['watches.deadline', 1000, (n) => ({ deadline: '1h', name: `watch ${n}` }), /already 1000 watches/],
  // Prepared jobs count as running, so none has to be spawned.
  ['jobs.prepare', 256, (n) => ({ argv: ['node', '-p', `${n}`] }), /256 jobs are running/],
])('%s is refused after %i, even when all ask at once', async (operation, limit, input, message) => {
  const replies = await Promise.all(Array.from({ length: limit + 1 }, (_, n) => overSocket(operation, input(n))));
  expect(replies.filter(({ code }) => code)).toEqual([refusal('limit_exceeded', message)]);
});
