import { expect, test } from 'vitest';
import { startChangeFeed } from '../../../core/base/store/changes.ts';
import { openStore } from '../../../core/base/store/open.ts';
import { sandbox } from '../../support/sandbox.ts';

test("the feed hears each of another connection's writes, also after the log was emptied", async () => {
  const box = sandbox();
  const changes = startChangeFeed(box.mio.store, box.mio.log);
  const other = openStore(box.machine);
  box.onDispose(() => other.close());
  box.onDispose(changes.dispose);
  const heard = [];
  changes.subscribe((topics) => heard.push(...topics));
  const topics = ['memory', 'turns', 'settings'];
  for (const topic of topics) {
    other.db.pragma('wal_checkpoint(TRUNCATE)');
    other.write(topic, () => {});
    await expect.poll(() => heard, { timeout: 15_000 }).toContain(topic);
  }
  expect(heard).toEqual(topics);
});
