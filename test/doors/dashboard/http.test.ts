import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { MAX_BODY_BYTES } from '../../../core/doors/dashboard/http.ts';
import { sandbox } from '../../support/sandbox.ts';

async function dashboard() {
  const box = sandbox();
  const url = new URL((await box.json(['dashboard'])).url);
  const authorization = `Bearer ${url.searchParams.get('token')}`;
  const open = (path, { body, ...headers } = {}) =>
    new Promise((resolve, reject) => {
      const options = {
        host: url.hostname,
        port: url.port,
        path,
        headers,
        method: body ? 'POST' : 'GET',
        agent: false,
      };
      request(options, resolve).on('error', reject).end(body);
    });
  const status = async (...parts) => (await open(...parts)).resume().statusCode;
  const call = async (name, body = '{}') =>
    JSON.parse(await text(await open(`/api/call/${name}`, { authorization, body })));
  return { box, url, authorization, open, status, call };
}

test('nothing is answered without the token', async () => {
  const { url, open, status } = await dashboard();
  expect(url.hostname).toBe('127.0.0.1');
  for (const path of ['/', '/index.html', '/?token=wrong', '/api/pushes']) expect(await status(path)).toBe(401);
  const page = (await open(`/${url.search}`)).resume();
  expect(page.headers['content-security-policy']).toContain("default-src 'none'");
  const cookie = page.headers['set-cookie'][0].split(';')[0];
  expect(await status('/index.html', { cookie })).toBe(200);
  expect(await status('/api/call/settings.get', { cookie, body: '{}' })).toBe(401);
  expect(await status('/%2e%2e/bin/mio.cjs', { cookie })).toBe(404);
});

test('a foreign Host or Origin is refused even with the token', async () => {
  const { url, authorization, status } = await dashboard();
  const ask = (headers) => status('/api/call/settings.get', { authorization, body: '{}', ...headers });
  expect(await ask({ origin: url.origin })).toBe(200);
  expect(await ask({ origin: 'http://example.com' })).toBe(403);
  expect(await ask({ origin: 'null' })).toBe(403);
  expect(await ask({ host: `example.com:${url.port}` })).toBe(403);
});

test('bad calls name their cause', async () => {
  const { call } = await dashboard();
  expect((await call('settings.update', '{')).error.message).toBe('The body is not JSON.');
  expect((await call('settings.update', '{"theme":"pink"}')).error.message).toContain('theme');
  expect((await call('dashboard.start')).error.code).toBe('denied');
  expect((await call('settings.update', ' '.repeat(MAX_BODY_BYTES + 1))).error.code).toBe('limit_exceeded');
});

test("another process's write is pushed", async () => {
  const { box, authorization, open } = await dashboard();
  let pushed = '';
  (await open('/api/pushes', { authorization }))
    .on('error', () => {})
    .on('data', (chunk) => {
      pushed += chunk;
    });
  await box.json(['remember', 'Prices are stored in cents']);
  await expect.poll(() => pushed).toContain('"memory"');
});

test('the address outlives a restart of the runtime, until it is stopped', async () => {
  const { box, url } = await dashboard();
  await box.json(['runtime', 'stop']);
  expect(await box.json(['dashboard', '--status'])).toEqual({ running: false, url: null });
  await box.json(['runtime', 'start']);
  expect(await box.json(['dashboard', '--status'])).toEqual({ running: true, url: url.href });
  expect(await box.json(['dashboard', '--stop'])).toEqual({ running: false, url: null });
  expect((await box.json(['dashboard'])).url).not.toBe(url.href);
});
