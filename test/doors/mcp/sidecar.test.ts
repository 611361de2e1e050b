import { once } from 'node:events';
import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.ts';

test('the default list is short, and every listed name is one that hosts accept', async () => {
  const box = sandbox();
  const { tools } = await (await box.mcp()).client.listTools();
  expect(tools.length).toBeLessThanOrEqual(14);
  expect(JSON.stringify(tools).length).toBeLessThanOrEqual(12_000);
  const everything = await (await box.mcp({ args: ['--tools', 'all'] })).client.listTools();
  const names = everything.tools.map(({ name }) => name);
  expect(names.filter((name) => !/^\w{1,50}$/.test(name))).toEqual([]);
  expect(new Set(names).size).toBe(names.length);
});

test('a malformed call names its fault, and the next call works', async () => {
  const { call } = await sandbox().mcp();
  expect((await call('memory_record', {})).error).toEqual({ code: 'invalid_input', message: 'content: is required' });
  expect((await call('memory_record', { content: 'x', tagz: [] })).error.message).toContain('tagz');
  expect((await call('no_such_tool')).error.code).toBe('not_found');
  expect((await call('memory_record', { content: 'Prices are stored in cents' })).id).toMatch(/^mem_/);
});

test('"more" lists, describes and calls the unlisted tools', async () => {
  const { call } = await sandbox().mcp();
  expect((await call('more')).tools.map(({ name }) => name)).toContain('mio_dashboard_status');
  expect((await call('more', { tool: 'mio.dashboard.status' })).annotations).toEqual({ readOnlyHint: true });
  expect(await call('more', { tool: 'mio.dashboard.status', arguments: {} })).toEqual({ running: false, url: null });
});

test('an unknown method is refused at once, and the sidecar ends with its stdin', async () => {
  const sidecar = sandbox().start(['mcp']);
  sidecar.stdin.write('not json\n{"jsonrpc":"2.0","id":1,"method":"server/discover"}\n');
  const [reply] = await once(sidecar.stdout, 'data');
  expect(JSON.parse(reply).error.code).toBe(-32601);
  sidecar.stdin.end();
  expect(await once(sidecar, 'exit')).toEqual([0, null]);
});

test('an optional argument that is null or empty counts as not given', async () => {
  const { call } = await sandbox().mcp();
  const filler = { kind: '', project: '', tags: [], scope: null };
  const { id } = await call('memory_record', { content: 'Prices are stored in cents', supersedes: '', ...filler });
  const found = await call('memory_query', { query: 'prices', since: '', limit: null, ...filler });
  expect(found).toMatchObject({ results: [{ id }] });
  expect(await call('memory_query', { query: '' })).toMatchObject({ results: [{ id }] });
  expect(await call('monitor_read', { id: null, search: '' })).toEqual({ jobs: [] });
  expect(await call('more', { tool: 'goal_list', arguments: { project: '', all: null } })).toEqual({ goals: [] });
  const ingested = await call('mio.observer.ingest', { trace_id: 't', event_type: 'e', payload: [] });
  expect(ingested.event.payload).toEqual([]);
  expect((await call('memory_record', { content: '' })).error.message).toBe('content: must not be empty');
});
