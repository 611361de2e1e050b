import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MIO, sandbox } from '../support/sandbox.ts';

const hasStrace = spawnSync('strace', ['-o', '/dev/null', 'true']).status === 0;

/** What a command does to Mio's files up to its first output, as `write mio.db-wal` or `sync mio.db-wal`. */
function callsBeforeAnswer(box, words, input = '') {
  const log = join(box.home, 'strace.log');
  const trace = ['-y', '-o', log, '-e', 'trace=fsync,fdatasync,pwrite64,write,writev'];
  spawnSync('strace', [...trace, process.execPath, MIO, ...words], { cwd: box.project, env: box.env, input });
  const [calls] = readFileSync(log, 'utf8').split(/^writev?\(1</m);
  return [...calls.matchAll(/^(\w+)\(\d+<[^>]*\/(mio\.db-wal|forgotten\.jsonl)>/gm)].map(
    ([, call, file]) => `${call.endsWith('sync') ? 'sync' : 'write'} ${file}`,
  );
}

test.runIf(hasStrace)('what a command acknowledges is on the disk first, and a hook never waits for it', async () => {
  const box = sandbox();
  // This process keeps the database open, so that no other syncs it by closing it last.
  const { id } = await box.invoke('memory.record', { content: 'Prices are stored in cents', pinned: true });
  const payload = JSON.stringify({ session_id: 'one', cwd: box.project, hook_event_name: 'SessionStart' });
  expect(new Set(callsBeforeAnswer(box, ['hook', 'claude-code'], payload))).toEqual(new Set(['write mio.db-wal']));
  for (const words of [['remember', 'Refunds take a week'], ['pause']]) {
    expect(callsBeforeAnswer(box, words).slice(-2)).toEqual(['write mio.db-wal', 'sync mio.db-wal']);
  }
  const forgetting = callsBeforeAnswer(box, ['forget', id]);
  expect([forgetting.includes('sync forgotten.jsonl'), forgetting.at(-1)]).toEqual([true, 'sync mio.db-wal']);
});
