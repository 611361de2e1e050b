import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { describe, expect, test } from 'vitest';
import { isAlive, MIO, sandbox } from '../support/sandbox.ts';
import { crowd } from './crowd.ts';

test('16 sidecars open a new store and write at once, and no error reaches an agent', async () => {
  expect((await crowd(sandbox(), 3)).calls).toBe(16 * 7);
});

// With "inherit", the test holds the sidecar's stdin open, as another child of a host may.
const HOST = `const [mio, stdin] = process.argv.slice(1);
const sidecar = require('child_process').spawn(process.execPath, [mio, 'mcp'], { stdio: [stdin, 'inherit', 'inherit'] });
if (sidecar.stdin) process.stdin.pipe(sidecar.stdin);
process.stderr.write(String(sidecar.pid));`;

describe.skipIf(process.platform === 'win32').each(['pipe', 'inherit'])('with stdin as "%s"', (stdin) => {
  test('a sidecar exits when its host is killed, even during a wait', async () => {
    const box = sandbox();
    const { id } = await box.invoke('watches.deadline', { deadline: '1h' });
    // Node closes a child's stdin when it exits, so the pipe belongs to a process that stays.
    const holder = spawn('cat');
    box.onDispose(() => holder.kill());
    const host = spawn(process.execPath, ['-e', HOST, MIO, stdin], {
      cwd: box.project,
      env: box.env,
      stdio: [holder.stdout, 'ignore', 'pipe'],
    });
    box.onDispose(() => host.kill());
    const sidecar = Number((await once(host.stderr, 'data'))[0]);
    const params = { name: 'wait', arguments: { id, timeout_s: 50 }, _meta: {} };
    holder.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params })}\n`);
    await expect.poll(() => box.mio.store.all('SELECT id FROM waits')).toHaveLength(1);
    host.kill('SIGKILL');
    await expect.poll(() => isAlive(sidecar)).toBe(false);
  });
});
