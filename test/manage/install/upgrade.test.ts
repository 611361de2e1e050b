import { expect, test } from 'vitest';
import { MIGRATIONS } from '../../../core/base/store/migrations/index.ts';
import { openStore } from '../../../core/base/store/open.ts';
import { sandbox } from '../../support/sandbox.ts';

test.each([
  ['its install may have switched on goes off', 'workbuddy', ['codex']],
  ['only the user can have switched on stays', 'codex', ['workbuddy', 'codex']],
])("from the first schema, WorkBuddy's write-back that %s", async (_, installed, expected) => {
  const box = sandbox();
  const old = openStore(box.machine, { migrations: MIGRATIONS.slice(0, 1) });
  old.db.prepare('INSERT INTO host_installs VALUES (?, 1, 0, NULL)').run(installed);
  old.db.exec(`INSERT INTO settings VALUES ('writeBackHosts', '["workbuddy","codex"]')`);
  old.close();
  expect((await box.invoke('settings.get')).writeBackHosts).toEqual(expected);
});
