import { renameSync, rmSync } from 'node:fs';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { ensureProject } from '../../../core/base/projects/identity.ts';
import { migrate } from '../../../core/base/store/migrate.ts';
import { MIGRATIONS } from '../../../core/base/store/migrations/index.ts';
import { worded } from '../../../core/contract/message.ts';
import { redactAnew } from '../../../core/manage/data/redact-anew.ts';
import { findFix } from '../../../core/memory/fixes/fixes.ts';
import { sandbox } from '../../support/sandbox.ts';
import { addTurn, edited, ran } from '../recall/history.ts';
import { conversation, found } from './conversation.ts';
import { observeOnce, storedTurns } from './samples.ts';

/** Leaves the store as the first schema had it: every transcript read to its end, and every turn the user's. */
function downgrade({ mio }) {
  const path = mio.store.db.name;
  mio.close();
  const db = new Database(`${path}.old`);
  migrate(db, MIGRATIONS.slice(0, 1), () => {});
  db.prepare('ATTACH ? AS later').run(path);
  for (const table of ['projects', 'project_roots', 'turns', 'transcripts']) {
    const columns = db.pragma(`main.table_info(${table})`).map(({ name }) => name);
    db.exec(`INSERT INTO main.${table} SELECT ${columns} FROM later.${table}`);
  }
  db.exec("UPDATE main.turns SET origin = 'user'").close();
  renameSync(`${path}.old`, path);
}

test('a turn of the first schema teaches its fix after the upgrade, though its transcript is gone', async () => {
  const box = sandbox();
  const error = 'a.go:9:2: string `eur` has 3 occurrences, make it a constant (goconst)';
  addTurn(box, {
    steps: [ran('make lint', 1, error), edited('a.go'), ran('make lint')],
    answer: 'I added a constant for goconst.',
  });
  downgrade(box);
  await redactAnew(box.mio, () => false);
  const fix = worded(findFix(box.mio, error.replace('eur', 'usd'), ensureProject(box.mio, box.project).id));
  expect(fix.remarks).toEqual(['I added a constant for goconst.']);
});

test('after the upgrade transcripts are read again, once, and nothing is lost or comes back', async () => {
  const box = sandbox();
  const gone = conversation(box, { began: Date.now() - 7_200_000 }).turn('Transcript deleted', 'Still here.');
  await gone.read();
  const talk = conversation(box).turn('Buy the walrus firm').ask('Plan it');
  talk.tool('ExitPlanMode', { plan: '# A quokka ledger' }).compact('A walrus is bought.').answer('Planned.');
  const read = await talk.turn('<teammate-message teammate_id="tester">Ready.</teammate-message>').read();
  await box.invoke('data.forget', { ids: [read[1].id] });
  const before = await storedTurns(box);
  rmSync(gone.path);
  downgrade(box);

  expect((await storedTurns(box)).map(({ passages }) => passages)).toEqual([[], [], []]);
  await observeOnce(box);
  expect(await storedTurns(box)).toEqual(before);
  expect(before.map(({ origin }) => origin)).toEqual(['user', 'user', 'teammate']);
  expect(await found(box, 'quokka')).toHaveLength(1);
  expect(await found(box, 'walrus')).toEqual([]);
  expect(await observeOnce(box)).toMatchObject({ files: 0, lines: 0 });
});
