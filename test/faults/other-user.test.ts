import { chmodSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readEndpoint } from '../../core/base/socket/address.ts';
import { sandbox } from '../support/sandbox.ts';
import { execute } from './support.ts';

// It drops its rights itself, since that user may not be able to read Node.
const AS_NOBODY = `process.setgroups([]); process.setgid(65534); process.setuid(65534);
const [socket, ...paths] = process.argv.slice(1);
const opens = (path) => { try { fs.openSync(path); return true; } catch { return false; } };
const report = (socket) => { console.log(JSON.stringify({ socket, opened: paths.filter(opens) })); process.exit(); };
net.connect(socket, () => report('connected')).on('error', ({ code }) => report(code));`;

describe.runIf(process.getuid?.() === 0).each([
  ['a home that was open to all', '~/mio'],
  ['a home too long for a socket', `~/${'long-name-'.repeat(12)}`],
])('with %s', (_, MIO_HOME) => {
  test('another user can open nothing in it, and cannot use the socket', async () => {
    const umask = process.umask(0);
    const box = sandbox({ env: { MIO_HOME } });
    box.onDispose(() => process.umask(umask));
    chmodSync(box.home, 0o755);
    mkdirSync(box.mioHome);
    await box.json(['remember', 'Prices are stored in cents']);
    await box.invoke('jobs.wait', { id: (await box.invoke('jobs.start', { command: 'echo output' })).id });
    await box.invoke('dashboard.start');
    const backup = await box.invoke('data.backup', { path: join(box.home, 'copy.db') });
    const exported = await box.invoke('data.export', { path: join(box.home, 'export.jsonl') });

    const inside = readdirSync(box.mioHome, { recursive: true }).map((name) => join(box.mioHome, name));
    expect(inside).toContain(join(box.mioHome, 'mio.db-wal'));
    const shared = box.write('shared.txt', 'Anyone may read this.');
    const paths = [shared, box.mioHome, ...inside, backup.path, exported.path];
    const words = ['-e', AS_NOBODY, readEndpoint(box.machine).address, ...paths];
    const { stdout } = await execute(process.execPath, words, { env: box.env });
    expect(JSON.parse(stdout)).toEqual({ socket: 'EACCES', opened: [shared] });
  });
});
