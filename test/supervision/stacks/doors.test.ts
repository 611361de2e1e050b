import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ROOT } from '../../support/sandbox.ts';
import { gate, isPosix, jobBox } from '../jobs/support.ts';
import { SERVER, unusedPort } from './support.ts';

const VITE = join(ROOT, 'node_modules/vite/bin/vite.js');

describe.runIf(isPosix)('stacks through the doors', () => {
  test('mio up runs a real Vite server in front of an API, on ports of their own', async () => {
    const box = jobBox();
    box.write('shop-api/server.cjs', SERVER);
    box.write('shop-api/index.html', '<h1>Shop</h1>');
    box.write(
      'shop-api/vite.config.mjs',
      "export default { server: { proxy: { '/api': 'http://127.0.0.1:' + process.env.API_PORT } } };",
    );
    box.write(
      'shop-api/mio.yaml',
      `processes:
  api: {command: node server.cjs, port: auto}
  web:
    command: node "${VITE}" --port $PORT --strictPort
    port: auto
    after: [api]
    ready: {line: 'Local:'}`,
    );
    const { stdout, code } = await box.run(['up']);
    const url = /^web\tready\tjob_\w+\t(http:\S+)$/m.exec(stdout)[1];
    expect(code).toBe(0);
    expect(await (await fetch(url)).text()).toContain('/@vite/client');
    expect(await (await fetch(`${url}api`)).json()).toMatchObject({ WEB_PORT: new URL(url).port });
    expect((await box.run(['logs', 'web', 'api'])).stdout).toMatch(
      /^\d\d:\d\d:\d\d\.\d{3} api \| listening\n.* web \| .*VITE/s,
    );
    expect((await box.json(['down'])).jobs).toMatchObject([{ name: 'web', status: 'stopped' }, { name: 'api' }]);
    await expect(fetch(url)).rejects.toThrow();

    box.write('shop-api/mio.yaml', 'processes:\n  api: {command: echo no database; exit 3, port: auto}');
    expect(await box.run(['up'])).toMatchObject({ code: 1, stderr: 'mio: api exited with code 3.\n  no database\n' });
  });

  test('logs interleave by time, and wait exits as the job did', async () => {
    const box = jobBox();
    const a = await box.launch({ name: 'a', command: `echo one; ${gate('third')}; echo three; exit 7`, match: 'one' });
    await box.printed(a.id, 'one');
    await box.ended((await box.launch({ name: 'b', command: 'echo two' })).id);
    expect((await box.run(['wait', 'a', '--exit-status', '--timeout', '0'])).code).toBe(124);
    const [waiting, following] = [box.run(['wait', 'a', '--exit-status']), box.run(['logs', '-f', 'a', 'b'])];
    box.open('third');
    expect((await waiting).code).toBe(7);
    expect((await following).stdout.replace(/^\S+ /gm, '')).toBe('a | one\nb | two\na | three\n');
  });

  test('monitor_start returns a ready server or stack with its URL, and monitor_stop takes the stack down', async () => {
    const box = jobBox();
    box.write('shop-api/server.cjs', SERVER);
    box.write('shop-api/Procfile', 'web: node server.cjs');
    const { call } = await box.mcp();
    const port = await unusedPort();
    const server = await call('monitor_start', { command: `PORT=${port} node server.cjs`, ready: `${port}` });
    expect(server).toMatchObject({ health: 'ready', url: `http://localhost:${port}` });
    expect(server.timeoutAt).toBeUndefined();
    expect(await call('monitor_start', { command: 'echo no; exit 2', ready: 'any-port' })).toMatchObject({
      exitCode: 2,
      lines: ['no'],
    });
    const { stack, jobs } = await call('monitor_start', { stack: 'all' });
    expect(jobs).toMatchObject([{ name: 'web', status: 'running' }]);
    expect((await call('monitor_stop', { id: stack })).jobs).toMatchObject([{ name: 'web', status: 'stopped' }]);
  });
});
