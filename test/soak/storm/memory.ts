// What the storm's home learns, forgets and syncs. Each workload works until the storm is over, and returns its check.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { processesOf, until } from '../../faults/support.ts';
import { filesHolding } from '../../manage/data/history.ts';
import { everythingIn, ORIGIN } from '../../manage/sync/machines.ts';
import { MODEL_FOLDER } from '../../support/model.ts';
import { createSandbox } from '../../support/sandbox.ts';
import { mortalCommands } from './mortal.ts';

const FORGOTTEN = 'zqforgottenword';

const column = ({ mio }, sql) => mio.store.db.prepare(sql).pluck().all();

export async function embedding(box, storm) {
  await box.invoke('model.install', { from: MODEL_FOLDER });
  for (; !storm.isOver; await sleep(10_000 * storm.random())) {
    if (processesOf(box, 'model.worker').filter(storm.kill).length > 0) storm.count('model');
  }
  return async () => {
    await box.invoke('model.catchUp');
    for (const type of ['note', 'turn']) {
      const ids = (table) => column(box, `SELECT id FROM ${type}_${table} ORDER BY id`);
      assert.deepEqual(ids('vectors'), ids('terms'), `Not every ${type} has one row of vectors.`);
    }
    await until("one model's process to be left", () => processesOf(box, 'model.worker').length <= 1);
    return { embedded: (await box.invoke('model.status')).embedded };
  };
}

/** An agent reads the history in batches, and hands in one decision for each. */
export async function learning(box, storm) {
  const { insist } = mortalCommands(box, storm, 'learn');
  const lessons = [];
  for (; !storm.isOver; await sleep(5000)) {
    const { batch } = await box.invoke('learn.next');
    const [, message, quote, task] = /^\[(\w+)\] (Carry out task (\d+))$/m.exec(batch?.text ?? '') ?? [];
    if (!quote) continue;
    const rules = [
      { kind: 'decision', text: `Invoices of customer${task} stay in euros.`, quotes: [{ message, quote }] },
    ];
    const { added, merged, refused } = await insist(['learn', 'submit', '-'], {
      input: JSON.stringify({ batch: batch.id, rules }),
    });
    assert.deepEqual(refused, []);
    lessons.push(...added, ...merged);
  }
  return async () => {
    await box.invoke('learn.list');
    const notes = new Set(column(box, 'SELECT id FROM notes'));
    assert.deepEqual(
      lessons.filter(({ id }) => !notes.has(id)),
      [],
      'Lessons were lost.',
    );
    const said = column(
      box,
      "SELECT (SELECT count(*) FROM sayings WHERE turn_id = turns.id) FROM turns WHERE prompt LIKE 'From now on%'",
    );
    assert.deepEqual(
      said.filter((times) => times !== 1),
      [],
      'An instruction was not heard once.',
    );
    assert.deepEqual(column(box, 'SELECT turn_id FROM sayings GROUP BY turn_id HAVING count(*) > 1'), []);
    return { lessons: lessons.length, instructions: said.length };
  };
}

/** Two homes write and sync, and the storm's forgets what both may hold by then. */
export async function syncAndForgetting(box, storm) {
  const other = createSandbox();
  box.onDispose(other.dispose);
  const remote = join(other.home, 'remote');
  for (const [name, home] of Object.entries({ box, other })) {
    home.git(home.project, 'remote', 'add', 'origin', ORIGIN);
    await home.invoke('sync.init', { remote, name });
  }
  const [syncs, forgets] = ['sync', 'forget'].map((victim) => mortalCommands(box, storm, victim));
  const written = [];
  for (; !storm.isOver; await sleep(2000)) {
    written.push((await other.invoke('memory.record', { content: `Elsewhere ${written.length}` })).id);
    const { id } = await box.invoke('memory.record', { content: `Passing ${written.length} ${FORGOTTEN}` });
    for (const home of [box, other]) await syncs.attempt(['sync'], { in: home });
    // A killed one may have got far enough.
    await forgets.insist(['forget', id], { alsoFine: 'not_found' });
    assert.deepEqual(box.mio.store.all('SELECT 1 FROM notes WHERE id = ?', id), [], 'A forgotten note is there.');
  }
  return async () => {
    for (const home of [other, box, other]) await syncs.insist(['sync'], { in: home });
    for (const table of ['notes', 'turns']) {
      const ids = (home) => column(home, `SELECT id FROM ${table} ORDER BY id`);
      assert.deepEqual(ids(other), ids(box), `The two homes' ${table} differ.`);
    }
    assert.ok(new Set(written).isSubsetOf(new Set(column(box, 'SELECT id FROM notes'))), 'Synced notes were lost.');
    assert.deepEqual(
      [box, other].flatMap((home) => filesHolding(home, FORGOTTEN)),
      [],
      'Forgotten text is on disk.',
    );
    assert.ok(!everythingIn(remote).includes(FORGOTTEN), 'Forgotten text is in the remote.');
    return {
      synced: column(other, 'SELECT 1 FROM notes UNION ALL SELECT 1 FROM turns').length,
      forgets: written.length,
    };
  };
}
